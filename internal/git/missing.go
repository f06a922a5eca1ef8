package git

import (
	"bufio"
	"slices"
	"strings"
)

// This file asks what a partial clone lacks.

// HasFile reports whether the clone holds an entry's content. A submodule or
// an absent entry has none to lack.
func (r *Repo) HasFile(entry Entry) (bool, error) {
	if !entry.IsBlob() {
		return true, nil
	}
	return r.present.get(entry.ID, func() (bool, int, error) {
		head, err := r.info(string(entry.ID))
		return head.kind != "", 0, err
	})
}

// HasChange reports whether the clone holds both sides of a change.
func (r *Repo) HasChange(change Change) (bool, error) {
	if has, err := r.HasFile(change.Old); !has {
		return false, err
	}
	return r.HasFile(change.New)
}

// MissingFiles lists the paths in a tree whose content the clone lacks. The
// answer is kept for each folder, since related commits share most of theirs.
func (r *Repo) MissingFiles(root ID) ([]string, error) {
	return r.missingBelow.get(root, func() ([]string, int, error) {
		missing, err := r.findMissing(root)
		return missing, len(missing) * entryOverhead, err
	})
}

func (r *Repo) findMissing(root ID) ([]string, error) {
	t, err := r.tree(root)
	if err != nil {
		return nil, err
	}
	var (
		missing []string
		unsure  []rawEntry
	)
	for raw := range t.all {
		entry := raw.entry()
		if entry.isTree() {
			below, err := r.MissingFiles(entry.ID)
			if err != nil {
				return nil, err
			}
			for _, path := range below {
				missing = append(missing, raw.name+"/"+path)
			}
		} else if has, _ := r.present.peek(entry.ID); !has && entry.IsBlob() {
			unsure = append(unsure, raw)
		}
	}
	lacking, err := r.askWhichLack(unsure)
	return slices.Sorted(slices.Values(append(missing, lacking...))), err
}

// askWhichLack asks about all the files at once.
func (r *Repo) askWhichLack(files []rawEntry) (names []string, err error) {
	if len(files) == 0 {
		return nil, nil
	}
	var request strings.Builder
	for _, file := range files {
		request.WriteString("info " + string(file.entry().ID) + "\n")
	}
	err = r.objects.ask(request.String()+"flush\n", func(answers *bufio.Reader) error {
		for _, file := range files {
			head, err := readHeader(answers)
			if err != nil {
				return err
			}
			r.present.put(file.entry().ID, head.kind != "", 0)
			if head.kind == "" {
				names = append(names, strings.Clone(file.name))
			}
		}
		return nil
	})
	return names, err
}
