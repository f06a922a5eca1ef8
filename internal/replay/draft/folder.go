package draft

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"dokimi/internal/guidance"
	"dokimi/internal/record"
)

// Draft is guidance with new rules, and what they were made from.
type Draft struct {
	Files Files
	guidance.Provenance
	// IsEdited says that a person has changed it.
	IsEdited bool
}

const heading = "## Rules from past review"

// Add gives a file, and each copy of it, as many of the drafted rules as fit in a budget of bytes. The rest become candidates.
func (d *Draft) Add(target string, budget int) {
	resolved := d.Files.resolve(target)
	before := d.Files[resolved]
	target = cmp.Or(resolved, target)
	ending := "\n"
	if strings.Contains(before.Content, "\r\n") {
		ending = "\r\n"
	}
	added := heading + ending + ending
	if _, section, found := strings.Cut(before.Content, heading); found && !strings.Contains(section, "\n#") {
		added = "" // the rules of an earlier draft end the file
	} else if before.Content != "" {
		added = ending + added
	}
	if before.Content != "" && !strings.HasSuffix(before.Content, "\n") {
		added = ending + added
	}
	files := maps.Clone(d.Files)
	for i, rule := range d.Rules {
		item := "- " + rule.Rule + ending
		switch {
		case rule.From != record.FromDraft || rule.Candidate != "", strings.Contains(before.Content, item):
		case len(added)+len(item) > budget:
			d.Rules[i].Candidate = "--max-bytes has no room for it"
		default:
			added += item
			files[target] = guidance.File{Content: before.Content + added, Mode: cmp.Or(before.Mode, guidance.Plain)}
		}
	}
	for name, file := range d.Files {
		if file.Content == before.Content && file.Content != "" {
			files[name] = guidance.File{Content: files[target].Content, Mode: file.Mode}
		}
	}
	d.Files = files
}

// InForce returns the rules of the draft's files as they are now, and of CONTRIBUTING, with what is known of
// each from the drafting. The candidates are those that nobody has put into the files.
func (d *Draft) InForce(today Today) (rules, candidates []record.Rule) {
	isOld := map[string]bool{}
	for _, rule := range today.RulesOf(today.Current) {
		isOld[rule.Rule] = rule.From == record.FromGuidance
	}
	known := slices.Clone(d.Rules)
	for _, rule := range today.RulesOf(d.Files) {
		if rule.From == record.FromGuidance && !isOld[rule.Rule] {
			rule.From, rule.InDraft, rule.StatedAt = record.FromDraft, true, ""
		}
		if i := slices.IndexFunc(known, func(r record.Rule) bool { return r.Rule == rule.Rule }); i >= 0 {
			rule.Comments, rule.Linter = known[i].Comments, known[i].Linter
			rule.StatedAt = cmp.Or(rule.StatedAt, known[i].StatedAt)
			known = slices.Delete(known, i, i+1)
		}
		rules = append(rules, rule)
	}
	return rules, slices.DeleteFunc(known, func(r record.Rule) bool { return r.Candidate == "" })
}

// Patch is what git apply takes to turn some guidance into the draft.
func (d *Draft) Patch(current Files) string {
	all := maps.Clone(current)
	maps.Copy(all, d.Files)
	var patch strings.Builder
	for _, name := range slices.Sorted(maps.Keys(all)) {
		before, after := current[name], d.Files[name]
		if before.Mode == after.Mode {
			patch.WriteString(filePatch(name, before, after))
			continue
		}
		// An editor may have put a file in place of a link, which git takes as two steps.
		patch.WriteString(filePatch(name, before, guidance.File{}))
		patch.WriteString(filePatch(name, guidance.File{}, after))
	}
	return patch.String()
}

// filePatch takes a file with no mode for an absent one.
func filePatch(name string, before, after guidance.File) string {
	from, to := "a/"+name, "b/"+name
	header := fmt.Sprintf("diff --git %s %s\n", from, to)
	switch {
	case before == after:
		return ""
	case before.Mode == "":
		header += "new file mode " + after.Mode + "\n"
		from = "/dev/null"
	case after.Mode == "":
		header += "deleted file mode " + before.Mode + "\n"
		to = "/dev/null"
	}
	return header + udiff.Unified(from, to, before.Content, after.Content)
}

func digest(content string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(content))) }

// Digest changes with any of the files.
func (f Files) Digest() string { return digest(fmt.Sprint(f)) }

// Open reads the draft in a folder. It is empty if the folder is absent or empty.
func Open(dir string, scope guidance.Scope) (Draft, error) {
	folder, err := guidance.OpenFolder(dir)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return Draft{}, nil
	case err != nil:
		return Draft{}, err
	case !folder.Provenance.IsDraft() && len(folder.Paths) > 0:
		return Draft{}, fmt.Errorf("%s is yours, and is left alone; name a new folder for the draft", dir)
	}
	digests := map[string]string{}
	for _, name := range folder.Paths {
		file, err := folder.Read(name)
		if err != nil {
			return Draft{}, fmt.Errorf("%s: %w", dir, err)
		}
		digests[name] = digest(file.Content)
	}
	files, err := TreeIn(folder).Guidance(scope)
	return Draft{files, folder.Provenance, !maps.Equal(digests, folder.Provenance.Files)}, err
}

// Write puts the draft into a folder, in place of one that nobody has edited.
func (d *Draft) Write(dir string) error {
	dir, err := filepath.Abs(dir)
	if err := cmp.Or(err, os.MkdirAll(filepath.Dir(dir), 0o777)); err != nil {
		return err
	}
	staging, err := os.MkdirTemp(filepath.Dir(dir), ".dokimi-draft-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(staging)
	staged := filepath.Join(staging, "draft")
	d.Provenance.Files = map[string]string{}
	for name, file := range d.Files {
		err = cmp.Or(err, writeFile(file, filepath.Join(staged, name)))
		d.Provenance.Files[name] = digest(file.Content)
	}
	encoded, _ := json.MarshalIndent(d.Provenance, "", " ") // never fails
	provenance := guidance.File{Content: string(encoded)}
	if err := cmp.Or(err, writeFile(provenance, filepath.Join(staged, guidance.ProvenanceFile))); err != nil {
		return err
	}
	if old, err := Open(dir, guidance.Scope{}); err != nil {
		return err
	} else if old.IsEdited {
		return fmt.Errorf("%s was edited meanwhile, and is left alone", dir)
	}
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	return os.Rename(staged, dir)
}

func writeFile(file guidance.File, name string) error {
	if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return err
	}
	switch file.Mode {
	case guidance.Link:
		return os.Symlink(file.Content, name)
	case guidance.Executable:
		return os.WriteFile(name, []byte(file.Content), 0o777)
	}
	return os.WriteFile(name, []byte(file.Content), 0o666)
}
