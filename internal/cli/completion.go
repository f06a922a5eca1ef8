package cli

import (
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"
)

const (
	bashCompletion = "complete -o default -W '%[2]s' %[1]s\n"
	zshCompletion  = "#compdef %[1]s\nif [[ $PREFIX == -* ]]; then compadd -- %[2]s; else _files; fi\n"
)

func printCompletion(call *Call) error {
	shell, err := call.Choice("completion", "bash", "zsh", "fish")
	if err != nil {
		return err
	}
	app := call.Flags.App
	var flags []string
	for _, flag := range app.VisibleFlags() {
		flags = append(flags, "--"+flag.Names()[0])
	}
	var script string
	switch shell {
	case "bash":
		script = fmt.Sprintf(bashCompletion, app.Name, strings.Join(flags, " "))
	case "zsh":
		script = fmt.Sprintf(zshCompletion, app.Name, strings.Join(flags, " "))
	default:
		if script, err = app.ToFishCompletion(); err != nil {
			return err
		}
	}
	return call.Out.WriteText([]byte(script))
}

// listOptions prints each option on a line, with "=" after one that takes a value.
func listOptions(call *Call) error {
	var lines strings.Builder
	for _, flag := range call.Flags.App.VisibleFlags() {
		lines.WriteString("--" + flag.Names()[0])
		if _, isSwitch := flag.(*cli.BoolFlag); !isSwitch {
			lines.WriteString("=")
		}
		lines.WriteString("\n")
	}
	return call.Out.WriteText([]byte(lines.String()))
}
