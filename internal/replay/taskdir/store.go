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
	result := record.Task{Type: record.TypeTask, ID: draft.Spec.ID, Dir: dir, Status: record.TaskFailed}
	fresh, err := draft.generated()
	if err != nil {
		return result, err
	}
	status, old := record.TaskCreated, untouched(fresh)
	if _, err := os.Lstat(dir); err == nil {
		status = record.TaskUpdated
	}
	if status == record.TaskUpdated && !force {
		old, err = readContents(dir, fresh)
	}
	var merged contents
	if err == nil {
		merged, err = merge(old, fresh, draft.Carry)
	}
	if err != nil {
		return result, fmt.Errorf("%w; %w", err, ErrLeftAlone)
	}
	files, err := merged.files(draft.Mail)
	if err != nil {
		return result, err
	}
	if !slices.ContainsFunc(files, func(file disk.File) bool { return !holds(dir, file) }) {
		status = record.TaskUnchanged
	} else if err := disk.UpdateDir(dir, files); err != nil {
		return result, err
	}
	result.Status, result.Threads, result.Edits, result.Removed = status, len(merged.gold), merged.edits, merged.removed
	return result, nil
}

func (d Draft) generated() (generated, error) {
	spec, err := stream.FieldsOf(d.Spec)
	// Readers may count on these keys, so an unknown value is null, not absent.
	for _, name := range []string{"source_url", "merge_commit", "public_at"} {
		if spec.Get(name) == nil {
			spec.Set(name, []byte("null"))
		}
	}
	fresh := generated{Version: generatedVersion, Task: tracked{Value: spec}}
	for _, entry := range d.Gold {
		fields, failure := stream.FieldsOf(entry)
		err = errors.Join(err, failure)
		fresh.Gold = append(fresh.Gold, tracked{Value: fields})
	}
	return fresh, err
}

// untouched is the contents of a directory in which there is nothing to keep.
func untouched(fresh generated) contents {
	return contents{spec: fresh.Task.Value, generated: generated{Task: fresh.Task}}
}

func readContents(dir string, fresh generated) (contents, error) {
	old := untouched(fresh)
	if err := readJSON(filepath.Join(dir, SpecFile), &old.spec); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return old, err
	}
	had, has := old.spec.String("source_repo"), fresh.Task.Value.String("source_repo")
	if had != "" && has != "" && !strings.EqualFold(had, has) {
		return old, fmt.Errorf("%s holds a task of %s, not of %s; give each repository its own --out", dir, had, has)
	}
	var last generated
	if err := readJSON(filepath.Join(dir, generatedFile), &last); errors.Is(err, fs.ErrNotExist) {
		// With nothing to compare to, every difference may be an edit. The
		// revision is none, since the patch must go with it.
		last.Task.Value = slices.Clone(fresh.Task.Value)
		for _, name := range []string{"base", "reviewed_commit", "left_out_files"} {
			last.Task.Value.Set(name, old.spec.Get(name))
		}
	} else if err != nil {
		return old, err
	}
	if _, err := os.Stat(filepath.Join(dir, SpecFile)); err != nil {
		old.spec = last.Task.Value
	}
	entries, err := readGold(filepath.Join(dir, GoldFile))
	if errors.Is(err, fs.ErrNotExist) { // a removed file asks for a new one
		last.Gold, err = nil, nil
	}
	for _, entry := range entries {
		old.gold = append(old.gold, entry.fields)
	}
	old.generated = last
	return old, err
}

func (c contents) files(mail []byte) ([]disk.File, error) {
	spec, specErr := indented(c.spec)
	gold, goldErr := indented(c.gold)
	last, lastErr := indented(c.generated)
	return []disk.File{
		{Name: SpecFile, Content: spec}, {Name: GoldFile, Content: gold},
		{Name: generatedFile, Content: last}, {Name: PatchFile, Content: mail},
	}, errors.Join(specErr, goldErr, lastErr)
}

func indented(value any) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(value)
	return out.Bytes(), err
}

func holds(dir string, file disk.File) bool {
	content, err := os.ReadFile(filepath.Join(dir, file.Name))
	return err == nil && bytes.Equal(content, file.Content)
}
