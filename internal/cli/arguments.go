package cli

import (
	"slices"
	"strconv"
	"strings"

	"github.com/xrash/smetrics"
)

// Setting is an option that was given. A switch has the value "true" or "false".
type Setting struct {
	Option
	Given string
}

// words are the setting as it is written on a command line.
func (s Setting) words() []string {
	switch {
	case s.Value != "":
		return []string{"--" + s.Name, s.Given}
	case s.Given == "true":
		return []string{"--" + s.Name}
	}
	return []string{"--" + s.Name + "=" + s.Given}
}

// parse tells the options from the other arguments, in whatever order they come.
// The flag parser would take an option after a file name for another file.
func (m Manual) parse(args []string) (settings []Setting, positional []string, err error) {
	for len(args) > 0 {
		arg := args[0]
		args = args[1:]
		if arg == "--" {
			return settings, append(positional, args...), nil
		}
		if arg == "-" || !strings.HasPrefix(arg, "-") {
			positional = append(positional, arg)
			continue
		}
		name, value, hasValue := strings.Cut(strings.TrimLeft(arg, "-"), "=")
		option, err := m.option(name)
		switch {
		case err != nil:
			return nil, nil, err
		case option.Name == "help", option.Name == "help-all":
			return []Setting{{option, "true"}}, nil, nil
		case option.Value == "" && !hasValue:
			value = "true"
		case option.Value == "":
			on, err := strconv.ParseBool(value)
			if err != nil {
				return nil, nil, Misuse("--%s is a switch, and takes no value but true or false", name)
			}
			value = strconv.FormatBool(on)
		case !hasValue && len(args) == 0:
			return nil, nil, Misuse("%s needs a value", arg)
		case !hasValue:
			value, args = args[0], args[1:]
		}
		settings = append(settings, Setting{option, value})
	}
	return settings, positional, nil
}

var shortNames = map[string]string{"h": "help", "q": "quiet"}

// option looks up a name, which in a front command may be that of one stage's option, as in emit.window.
func (m Manual) option(name string) (Option, error) {
	if long, isShort := shortNames[name]; isShort {
		name = long
	}
	hint := ""
	for _, option := range m.Options {
		if option.Name == name {
			return option, nil
		}
		if smetrics.WagnerFischer(name, option.Name, 1, 1, 1) <= min(2, len(name)/3) {
			hint = " (did you mean --" + option.Name + "?)"
		}
	}
	stage, short, _ := strings.Cut(name, ".")
	for _, option := range m.ofStages[stage] {
		if option.Name == short {
			option.Stages = []string{stage}
			return option, nil
		}
	}
	return Option{}, Misuse("unknown option --%s%s", name, hint)
}

// takeOptions keeps the options that are for stages, and returns the command's own arguments, options first.
func (s *Stages) takeOptions(manual Manual, args []string) ([]string, error) {
	settings, positional, err := manual.parse(args)
	var own []string
	for _, setting := range settings {
		if len(setting.Stages) == 0 {
			own = append(own, setting.words()...)
		} else {
			s.Settings = append(s.Settings, setting)
		}
		if setting.Name == "quiet" && len(setting.Stages) == 0 {
			s.quiet = setting.Given == "true"
		}
	}
	return slices.Concat(own, []string{"--"}, positional), err
}
