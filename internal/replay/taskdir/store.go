package taskdir

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"dokimi/internal/record"
	"dokimi/internal/stream"
	"dokimi/internal/sys/disk"
)

// Draft is a task as generated, before any edit is laid over it.
type Draft struct {
	Spec  Spec
	Gold  []Entry
	Mail  []byte
	Carry Carrier
}

// ErrLeftAlone says that a task directory was not touched, since refreshing it
// would lose something.
var ErrLeftAlone = errors.New("the directory is left as it is: mend that and run again, or discard all edits with --force")

// Write makes or refreshes a task's directory in out, keeping the edits made to
// it unless force is set. The caller holds the lock of out.
func Write(out string, draft Draft, force bool) (record.Task, error) {
	dir := filepath.Join(out, draft.Spec.ID)
	status := record.TaskCreated
	if _, err := os.Lstat(dir); err == nil {
		status = record.TaskUpdated
	}
	fresh := draft.generated()
	old := contents{spec: fresh.Task.Value, generated: generated{Task: fresh.Task}}
	if status == record.TaskUpdated && !force {
		if err := old.read(dir); err != nil {
			return record.Task{}, fmt.Errorf("%w; %w", err, ErrLeftAlone)
		}
	}
	merged, err := merge(old, fresh, draft.Carry)
	if err != nil {
		return record.Task{}, fmt.Errorf("%w; %w", err, ErrLeftAlone)
	}
	files := []disk.File{
		indented(SpecFile, merged.spec), indented(GoldFile, merged.gold),
		indented(generatedFile, merged.generated), {Name: PatchFile, Content: draft.Mail},
	}
	differs := func(file disk.File) bool {
		content, err := os.ReadFile(filepath.Join(dir, file.Name))
		return err != nil || !bytes.Equal(content, file.Content)
	}
	if slices.ContainsFunc(files, differs) {
		err = disk.UpdateDir(dir, files)
	} else {
		status = record.TaskUnchanged
	}
	return record.Task{
		Type: record.TypeTask, ID: draft.Spec.ID, Dir: dir, Status: status,
		Threads: len(merged.gold), Edits: merged.edits, Removed: merged.removed,
	}, err
}

func (d Draft) generated() generated {
	spec, _ := stream.FieldsOf(d.Spec) // plain structs never fail
	// Readers may count on these keys, so an unknown value is null, not absent.
	for _, name := range []string{"source_url", "merge_commit", "public_at"} {
		if spec.Get(name) == nil {
			spec.Set(name, []byte("null"))
		}
	}
	fresh := generated{Version: generatedVersion, Task: tracked{Value: spec}}
	for _, entry := range d.Gold {
		fields, _ := stream.FieldsOf(entry)
		fresh.Gold = append(fresh.Gold, tracked{Value: fields})
	}
	return fresh
}

// read replaces fresh contents with those of a directory, as far as it has them.
func (c *contents) read(dir string) error {
	fresh := slices.Clone(c.spec)
	specErr := readJSON(filepath.Join(dir, SpecFile), &c.spec)
	if specErr != nil && !errors.Is(specErr, fs.ErrNotExist) {
		return specErr
	}
	had, has := c.spec.String("source_repo"), fresh.String("source_repo")
	if had != "" && has != "" && !strings.EqualFold(had, has) {
		return fmt.Errorf("%s holds a task of %s, not of %s; give each repository its own --out", dir, had, has)
	}
	var last generated
	if err := readJSON(filepath.Join(dir, generatedFile), &last); errors.Is(err, fs.ErrNotExist) {
		// With nothing to compare to, every difference may be an edit. The
		// revision is none, since the patch must go with it.
		last.Task.Value = fresh
		for _, name := range []string{"base", "reviewed_commit", "left_out_files"} {
			last.Task.Value.Set(name, c.spec.Get(name))
		}
	} else if err != nil {
		return err
	}
	if specErr != nil {
		c.spec = last.Task.Value
	}
	gold, _, err := readGold(filepath.Join(dir, GoldFile))
	if errors.Is(err, fs.ErrNotExist) { // a removed file asks for a new one
		last.Gold, err = nil, nil
	}
	c.gold, c.generated = gold, last
	return err
}

func indented(name string, value any) disk.File {
	var out bytes.Buffer
	encoded, _ := stream.Marshal(value) // all of it was valid JSON when it was read
	_ = json.Indent(&out, encoded, "", "  ")
	return disk.File{Name: name, Content: append(out.Bytes(), '\n')}
}
