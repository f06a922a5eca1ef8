package git

import (
	"slices"
	"strings"
)

// This file asks what a partial clone lacks.

// HasFiles reports whether the clone holds the content of some entries. A submodule or
// an absent entry has none to lack.
func (r *Repo) HasFiles(entries ...Entry) (bool, error) {
	lacking, err := r.lacking(entries...)
	return err == nil && len(lacking) == 0, err
}

// lacking returns the ids of those entries whose content the clone lacks. It asks about all of them at once.
func (r *Repo) lacking(entries ...Entry) (lacking []string, err error) {
	var unsure []string
	for _, entry := range entries {
		if has, _ := r.present.peek(entry.ID); !has && entry.IsBlob() {
			unsure = append(unsure, string(entry.ID))
		}
	}
	if len(unsure) == 0 {
		return nil, nil
	}
	objects, err := r.catFile(withoutContent, unsure...)
	for i, found := range objects {
		if found.kind == "" {
			lacking = append(lacking, unsure[i])
		} else {
			r.present.put(found.id, true, 0)
		}
	}
	return lacking, err
}

// MissingFiles lists the paths in a tree whose content the clone lacks. The
// answer is kept for each folder, since related commits share most of theirs.
func (r *Repo) MissingFiles(root ID) ([]string, error) {
	return r.missingBelow.get(root, func() ([]string, int, error) {
		missing, err := r.findMissing(root)
		return missing, len(missing) * entryOverhead, err
	})
}

func (r *Repo) findMissing(root ID) (missing []string, err error) {
	t, err := r.folder(root, "")
	if err != nil {
		return nil, err
	}
	var entries []Entry
	for raw := range t.all {
		entries = append(entries, raw.entry())
	}
	lacking, err := r.lacking(entries...)
	if err != nil {
		return nil, err
	}
	for raw := range t.all {
		if raw.isTree() {
			below, err := r.MissingFiles(raw.entry().ID)
			if err != nil {
				return nil, err
			}
			for _, path := range below {
				missing = append(missing, raw.name+"/"+path)
			}
		} else if len(lacking) > 0 && slices.Contains(lacking, string(raw.entry().ID)) {
			missing = append(missing, strings.Clone(raw.name))
		}
	}
	return missing, nil
}
