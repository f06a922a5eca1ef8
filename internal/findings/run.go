package findings

import (
	"errors"
	"fmt"
	"strings"

	"github.com/reviewdog/errorformat"

	"dokimi/internal/prose/text"
	"dokimi/internal/record"
)

// Exit is what a tool left when it ended by itself.
type Exit struct {
	Stdout, Stderr string
	Status         int
}

// ReadRun is Read for a tool whose exit status is known.
func (r Reader) ReadRun(exit Exit) (Report, error) {
	report := whole()
	for _, output := range []string{exit.Stdout, exit.Stderr} {
		part, err := r.Read(output + "\n")
		if err == nil {
			report.Add(part)
		} else if errors.Unwrap(err) != nil || Cause(err) != "" {
			return Report{}, err
		}
	}
	if exit.Status != 0 && len(report.Findings) == 0 {
		said := text.OneLine(exit.Stderr[max(len(exit.Stderr)-400, 0):], 400)
		return Report{}, fmt.Errorf("%w: status %d, and no finding: %s", ErrFailedRun, exit.Status, said)
	}
	if exit.Status >= 124 {
		report.Run = record.PartialRun(fmt.Sprintf("the tool ended with status %d", exit.Status))
	}
	return report, nil
}

// Check fails if Format or ErrorFormats cannot be used.
func (r Reader) Check() error {
	if r.Format != "" && !strings.HasSuffix(r.Format, ".jq") {
		return fmt.Errorf("the format %q is not known", r.Format)
	}
	_, err := errorformat.NewErrorformat(r.ErrorFormats)
	return err
}

// Format describes one kind of output of one tool.
type Format struct {
	// Name is a value for Reader.Format. A tool's text and its JSON share one.
	Name string
	Tool string
	// Kind is "text", "JSON", "shared" or "errorformat".
	Kind string
	// Command makes such output.
	Command string
	// Real says that its sample is from a run of the tool.
	Real bool
}

// Formats lists all that can be read.
func Formats() []Format {
	return []Format{{Name: "sarif", Tool: "many", Kind: "shared", Real: true}}
}
