package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"dokimi/internal/sys/parallel"
)

// Front describes a command that runs filters as separate processes. An option that
// is not its own goes to each stage that has it, or to one, as in --emit.window 3.
type Front struct {
	// Stages are the filters, without "dokimi-".
	Stages []string
	// Shown are the stages' options that --help lists.
	Shown []string
	// Only names the one stage that gets an option which several have, such as "where".
	Only map[string]string
	// Withheld are the stages' options that the command sets itself, or has no use for.
	Withheld []string
}

// Stages are a front command's filters, with the options that were given for them.
type Stages struct {
	Settings []Setting

	manual Manual
	quiet  bool
	stderr io.Writer
}

// findStages asks each stage for its options, and adds them to the manual.
func findStages(ctx context.Context, front *Front, manual *Manual, stderr io.Writer) (*Stages, error) {
	if front == nil {
		return &Stages{}, nil
	}
	if err := preferNeighbours(); err != nil {
		return nil, err
	}
	manual.ofStages = map[string][]Option{}
	own := len(manual.Options)
	err := parallel.Map(ctx, len(front.Stages), parallel.Each(front.Stages), describe, func(stage Manual) error {
		for _, option := range stage.Options {
			front.offer(manual, stage.Name, option)
		}
		return nil
	})
	// The stages' options go between the command's own and those of every command.
	common := slices.IndexFunc(manual.Options, func(option Option) bool { return option.Name == "print-pipe" })
	manual.Options = slices.Concat(manual.Options[:common], manual.Options[own:], manual.Options[common:own])
	return &Stages{manual: *manual, stderr: stderr}, err
}

// preferNeighbours puts the folder of this program first on the PATH, unless the stages there are found anyway.
func preferNeighbours() error {
	self, err := os.Executable()
	if err == nil {
		self, err = filepath.EvalSymlinks(self)
	}
	if err != nil {
		return fmt.Errorf("finding the folder of this program: %w", err)
	}
	found, _ := exec.LookPath("dokimi-mine")
	if filepath.Dir(found) == filepath.Dir(self) {
		return nil
	}
	return os.Setenv("PATH", filepath.Dir(self)+string(os.PathListSeparator)+os.Getenv("PATH"))
}

func describe(ctx context.Context, stage string) (Manual, error) {
	var manual Manual
	printed, err := exec.CommandContext(ctx, "dokimi-"+stage, "--describe").Output()
	if err == nil {
		err = json.Unmarshal(printed, &manual)
	}
	if err != nil {
		return manual, fmt.Errorf("dokimi-%s of this version must be beside this program or on the PATH; "+
			"install all the commands together: %w", stage, err)
	}
	manual.Name = stage
	return manual, nil
}

// offer makes a stage's option one of the front command's.
func (f *Front) offer(manual *Manual, stage string, option Option) {
	if slices.Contains(f.Withheld, option.Name) {
		return
	}
	i := slices.IndexFunc(manual.Options, func(known Option) bool { return known.Name == option.Name })
	if i >= 0 && len(manual.Options[i].Stages) == 0 && option.Name != "quiet" {
		return // the command's own
	}
	manual.ofStages[stage] = append(manual.ofStages[stage], option)
	only, isForOne := f.Only[option.Name]
	switch {
	case option.Name == "quiet", isForOne && only != stage:
	case i >= 0:
		manual.Options[i].Stages = append(manual.Options[i].Stages, stage)
	default:
		option.Stages, option.Tuning = []string{stage}, !slices.Contains(f.Shown, option.Name)
		manual.Options = append(manual.Options, option)
	}
}

// Values returns each value that was given for a stages' option.
func (s *Stages) Values(name string) []string {
	var values []string
	for _, setting := range s.Settings {
		if setting.Name == name {
			values = append(values, setting.Given)
		}
	}
	return values
}

// Value returns the last value that was given for a stages' option, or "".
func (s *Stages) Value(name string) string {
	if values := s.Values(name); len(values) > 0 {
		return values[len(values)-1]
	}
	return ""
}

// IsOn reports whether a stages' switch was turned on.
func (s *Stages) IsOn(name string) bool { return s.Value(name) == "true" }

// Prepend takes more options for the stages, as if they had been given before the user's own.
func (s *Stages) Prepend(args ...string) error {
	settings, _, err := s.manual.parse(args)
	s.Settings = append(settings, s.Settings...)
	return err
}

// Keep returns the stages with only some of the options.
func (s *Stages) Keep(isKept func(option string) bool) *Stages {
	kept := *s
	kept.Settings = slices.DeleteFunc(slices.Clone(s.Settings), func(setting Setting) bool { return !isKept(setting.Name) })
	return &kept
}

// Step is a stage with the options that were given for it, and then args.
func (s *Stages) Step(stage string, args ...string) Step {
	step := Step{Stage: stage}
	if s.quiet {
		step.Args = []string{"--quiet"}
	}
	for _, setting := range s.Settings {
		if slices.Contains(setting.Stages, stage) {
			step.Args = append(step.Args, setting.words()...)
		}
	}
	step.Args = append(step.Args, args...)
	return step
}
