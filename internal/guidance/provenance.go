package guidance

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"dokimi/internal/record"
	"dokimi/internal/stream"
)

// ProvenanceFile is in the folder of a draft. No reviewer gets to see it.
const ProvenanceFile = ".dokimi-draft.json"

// Provenance says what a draft was made from, and so must not be tested on.
type Provenance struct {
	PullRequests []record.PRKey `json:"pull_requests"`
	// Files has the SHA-256 of each file as it was drafted, which tells an edit.
	Files map[string]string `json:"files"`
	// Base is a digest of the guidance that the draft adds to.
	Base string `json:"base,omitempty"`
	// Rules are as the judge left them, so that an edited draft needs no drafting.
	Rules []record.Rule `json:"rules,omitempty"`
}

func readProvenance(dir string) (Provenance, error) {
	var p Provenance
	name := filepath.Join(dir, ProvenanceFile)
	content, err := os.ReadFile(name)
	if errors.Is(err, fs.ErrNotExist) {
		return p, nil
	} else if err == nil {
		err = stream.Unmarshal(content, &p)
	}
	if err != nil {
		return p, fmt.Errorf("%s: %w", name, err)
	}
	return p, nil
}

// IsDraft reports whether dokimi-draft wrote the folder.
func (p Provenance) IsDraft() bool { return p.Files != nil }

// Has reports whether a pull request may have gone into the draft.
func (p Provenance) Has(repo record.Optional, number int) bool {
	return slices.ContainsFunc(p.PullRequests, func(pr record.PRKey) bool {
		return pr.Number == number && (pr.Repo == "" || repo == "" || record.SameLogin(pr.Repo, repo))
	})
}
