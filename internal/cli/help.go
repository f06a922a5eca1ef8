package cli

import (
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/urfave/cli/v2"
)

// Manual is what a command says of itself, in --help as text and in --describe as JSON.
type Manual struct {
	Name        string   `json:"name"`
	Summary     string   `json:"summary"`
	Usage       string   `json:"usage"`
	Description string   `json:"description"`
	Example     string   `json:"example"`
	Options     []Option `json:"options"`

	// ofStages has the options that a front command lets its user give to each stage.
	ofStages map[string][]Option
}

// Option describes a flag.
type Option struct {
	Name string `json:"name"`
	// Value stands for the value in Usage, as in FILE. A switch has none.
	Value    string `json:"value,omitempty"`
	Usage    string `json:"usage"`
	Default  string `json:"default,omitempty"`
	Variable string `json:"variable,omitempty"`
	// Tuning options are listed only by --help-all.
	Tuning bool `json:"tuning,omitempty"`
	// Stages are those to which a front command hands the option.
	Stages []string `json:"stages,omitempty"`
}

func (c Command) manual(flags []cli.Flag) Manual {
	manual := Manual{
		Name: c.Name, Summary: c.Summary, Description: c.Description, Example: c.Example,
		Usage: strings.TrimSpace(c.Name + " [options] " + c.Arguments),
	}
	for _, flag := range flags {
		manual.Options = append(manual.Options, optionOf(flag.(cli.DocGenerationFlag)))
	}
	return manual
}

func optionOf(flag cli.DocGenerationFlag) Option {
	option := Option{
		Name:     flag.Names()[0],
		Usage:    strings.ReplaceAll(flag.GetUsage(), "`", ""),
		Variable: strings.Join(flag.GetEnvVars(), ", "),
		Tuning:   !flag.(cli.VisibleFlag).IsVisible(),
	}
	if !flag.TakesValue() {
		return option
	}
	option.Value = "VALUE"
	if parts := strings.Split(flag.GetUsage(), "`"); len(parts) > 2 {
		option.Value = parts[1]
	}
	option.Default = strings.ReplaceAll(flag.GetDefaultText(), `"`, "")
	return option
}

// help lists the main options, or all of them.
func (m Manual) help(all bool) string {
	var help strings.Builder
	fmt.Fprintf(&help, "%s: %s\n\nUsage:\n  %s\n\nExample:\n  %s\n\n%s\n\nOptions:\n",
		m.Name, m.Summary, m.Usage, m.Example, m.Description)
	table := tabwriter.NewWriter(&help, 0, 0, 2, ' ', 0)
	for _, option := range m.Options {
		if option.Tuning && !all {
			continue
		}
		fmt.Fprintf(table, "  --%s %s\t%s", option.Name, option.Value, option.Usage)
		if option.Default != "" {
			fmt.Fprintf(table, " (default: %s)", option.Default)
		}
		if option.Variable != "" {
			fmt.Fprintf(table, " [$%s]", option.Variable)
		}
		if all && len(option.Stages) > 0 {
			fmt.Fprintf(table, " [%s]", strings.Join(option.Stages, ", "))
		}
		fmt.Fprintln(table)
	}
	_ = table.Flush() // it writes to memory
	return help.String()
}
