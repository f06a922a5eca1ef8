package draft

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strings"

	"dokimi/internal/guidance"
	"dokimi/internal/record"
)

const heading = "## Rules from past review"

// Append returns a file's text, byte for byte, and after it as many rules as fit in a budget of bytes.
// It marks those rules.
func Append(content string, rules []record.Rule, budget int) string {
	ending := "\n"
	if strings.Contains(content, "\r\n") {
		ending = "\r\n"
	}
	opening := heading + ending + ending
	if content != "" {
		opening = ending + opening
	}
	if content != "" && !strings.HasSuffix(content, "\n") {
		opening = ending + opening
	}
	var list strings.Builder
	for i, rule := range rules {
		item := "- " + rule.Rule + ending
		if rules[i].InDraft = len(opening)+list.Len()+len(item) <= budget; rules[i].InDraft {
			list.WriteString(item)
		}
	}
	if list.Len() == 0 {
		return content
	}
	return content + opening + list.String()
}

func digest(content []byte) string { return fmt.Sprintf("%x", sha256.Sum256(content)) }

// CheckFolder fails unless a folder is absent, empty, or a draft that nobody has edited.
func CheckFolder(dir string) error {
	provenance, err := guidance.ReadProvenance(dir)
	if err != nil {
		return err
	}
	root := os.DirFS(dir)
	err = fs.WalkDir(root, ".", func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || file == guidance.ProvenanceFile {
			return err
		}
		if content, err := fs.ReadFile(root, file); err != nil || digest(content) != provenance.Files[file] {
			return fmt.Errorf("%s is yours, and is left alone; name a new folder for the draft",
				filepath.Join(dir, file))
		}
		return nil
	})
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// WriteFolder makes dir a draft, in place of an earlier one.
func WriteFolder(dir string, files Files, sources []guidance.SourcePR) error {
	dir, err := filepath.Abs(dir)
	if err := errors.Join(err, CheckFolder(dir), os.MkdirAll(filepath.Dir(dir), 0o777)); err != nil {
		return err
	}
	staged, err := os.MkdirTemp(filepath.Dir(dir), ".dokimi-draft-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(staged)
	provenance := guidance.Provenance{PullRequests: sources, Files: map[string]string{}}
	for file, content := range files {
		path := filepath.Join(staged, "draft", file)
		err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(content), 0o666))
		provenance.Files[file] = digest([]byte(content))
	}
	encoded, _ := json.MarshalIndent(provenance, "", " ") // never fails
	provenanceFile := filepath.Join(staged, "draft", guidance.ProvenanceFile)
	if err = errors.Join(err, os.WriteFile(provenanceFile, encoded, 0o666)); err != nil {
		return err
	}
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	return os.Rename(filepath.Join(staged, "draft"), dir)
}

// StandIn is Append for a dry run, with as many rules as a draft can have.
func StandIn(content string) string {
	rules := make([]record.Rule, maxProposed)
	for i := range rules {
		rules[i].Rule = fmt.Sprintf("A dry run has not drafted rule %d.", i+1)
	}
	return Append(content, rules, math.MaxInt)
}
