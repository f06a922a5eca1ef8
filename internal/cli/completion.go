package cli

import (
	"fmt"
	"strings"
)

const (
	bashCompletion = "complete -o default -W '%[2]s' %[1]s\n"
	zshCompletion  = "#compdef %[1]s\nif [[ $PREFIX == -* ]]; then compadd -- %[2]s; else _files; fi\n"
	fishCompletion = "complete -c %[1]s -n 'string match -q -- \"-*\" (commandline -ct)' -a '%[2]s'\n"
)

func printCompletion(call *Call, manual Manual) error {
	shell, err := call.Choice("completion", "bash", "zsh", "fish")
	if err != nil {
		return err
	}
	var names []string
	for _, option := range manual.Options {
		names = append(names, "--"+option.Name)
	}
	scripts := map[string]string{"bash": bashCompletion, "zsh": zshCompletion, "fish": fishCompletion}
	return call.Print(fmt.Sprintf(scripts[shell], manual.Name, strings.Join(names, " ")))
}
