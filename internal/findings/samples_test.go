package findings

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

var update = flag.Bool("update", false, "write what is read into the samples")

// sample is the file beside a format. Each of its cases has the parts run, stdout, stderr and want.
type sample struct{ *txtar.Archive }

func (s sample) part(name string) string {
	if i := slices.IndexFunc(s.Files, func(f txtar.File) bool { return f.Name == name }); i >= 0 {
		return strings.ReplaceAll(string(s.Files[i].Data), "␍", "\r")
	}
	return ""
}

func (s sample) run(t *testing.T, name string) (command string, exit Exit) {
	command, status, _ := strings.Cut(s.part(name+"/run"), "\n")
	exit = Exit{Stdout: s.part(name + "/stdout"), Stderr: s.part(name + "/stderr")}
	if _, err := fmt.Sscanf(status, "status %d", &exit.Status); err != nil {
		t.Fatalf("%s/run: %v", name, err)
	}
	return command, exit
}

func (s sample) show(report Report, err error) string {
	if err != nil {
		return "refused: " + Cause(err) + "\n"
	}
	shown := strings.TrimSpace(fmt.Sprint(report.Run.State, " ", report.Run.Reason)) + "\n"
	if report.Unproven != "" {
		shown += "unproven: " + report.Unproven + "\n"
	}
	for _, broken := range slices.CompactFunc(report.Broken, func(a, b Finding) bool { return a.File == b.File }) {
		shown += "broken: " + broken.File + "\n"
	}
	for _, f := range report.Findings {
		described := describe(Report{Findings: []Finding{f}}, s.part(f.File))
		shown += cmp.Or(f.Tool, "?") + " " + strings.ReplaceAll(described, "\n", "\n\t") + "\n"
	}
	return shown
}

func TestSamples(t *testing.T) {
	paths, _ := filepath.Glob("formats/*.txtar")
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		s := sample{archive}
		for i, file := range s.Files {
			if name, isCase := strings.CutSuffix(file.Name, "/want"); isCase {
				t.Run(filepath.Base(path)+"/"+name, func(t *testing.T) { s.Files[i].Data = []byte(s.check(t, name)) })
			}
		}
		if *update {
			if err := os.WriteFile(path, txtar.Format(archive), 0o600); err != nil {
				t.Fatal(err)
			}
		}
	}
}

// check reads a case with its command, and then as a wrapper or a saved log gives it.
func (s sample) check(t *testing.T, name string) string {
	command, exit := s.run(t, name)
	report, err := Reader{Roots: []string{"/shop"}, Command: command}.ReadRun(exit)
	got := s.show(report, err)
	if want := s.part(name + "/want"); got != want && !*update {
		t.Errorf("it gives\n%s\nwant\n%s", got, want)
	}
	if strings.Contains(s.part(name+"/run"), "only by its command") {
		return got
	}
	unnamed := Reader{Roots: []string{"/shop"}}
	if wrapped := s.show(unnamed.ReadRun(exit)); wrapped != got {
		t.Errorf("without its command it gives\n%s\nwant\n%s", wrapped, got)
	}
	if err == nil && len(report.Findings) > 0 && (exit.Stdout == "" || exit.Stderr == "") {
		saved, err := unnamed.Read(exit.Stdout + exit.Stderr)
		if err != nil || describe(saved, "") != describe(report, "") {
			t.Errorf("without its status it gives\n%s\nwant\n%s", s.show(saved, err), got)
		}
	}
	return got
}

func TestEachFormatCompilesAndHasASample(t *testing.T) {
	for _, known := range append(knownTools(), unknownTool()) {
		name := cmp.Or(known.name, unknownName)
		archive, err := txtar.ParseFile("formats/" + name + ".txtar")
		if err != nil {
			t.Error(err)
			continue
		}
		isReal := strings.HasPrefix(string(archive.Comment), "From real runs")
		for kind, format := range map[string]Format{
			"text": {Command: known.Text.Command, Real: known.Text.Real},
			"json": {Command: known.JSON.Command, Real: known.JSON.Real},
		} {
			if format.Command != "" && (sample{archive}.part(kind+"/want") == "" || format.Real != isReal) {
				t.Errorf("%s has no %s sample, or is wrong about where that is from", name, kind)
			}
		}
		for _, stop := range known.Stops {
			for _, p := range []*pattern{stop.Rule, stop.Level, stop.Message} {
				p.matches("")
			}
			if !slices.Contains([]string{spoilsNothing, spoilsFile, spoilsProof, "run"}, stop.Spoils) {
				t.Errorf("%s has an error that spoils %q", name, stop.Spoils)
			}
		}
		for _, kind := range known.Text.Lines {
			kind.pattern().findLines("")
		}
	}
}
