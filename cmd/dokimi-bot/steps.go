package main

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"dokimi/internal/cli"
)

// prints reports whether the findings are for whoever is at the terminal.
func (b *bot) prints() bool { return !b.CanPost && len(b.Instead) == 0 }

// hasThreads reports whether the forge is asked for any.
func (b *bot) hasThreads() bool { return b.Number != 0 || len(b.merged) > 0 }

func (b *bot) record() cli.Step {
	if b.Number != 0 {
		return b.call.Stages.Step("record", "--pr", strconv.Itoa(b.Number))
	}
	step := b.call.Stages.Step("record")
	for _, commit := range b.merged {
		step.Args = append(step.Args, "--commit", string(commit))
	}
	return step
}

func (b *bot) mine() cli.Step {
	step := b.call.Stages.Step("mine", "--from", b.call.Flags.String("from"))
	switch {
	case b.Number == 0: // what reviewers have dismissed in the merged pull requests holds for the push
		step.Args = append(step.Args, "--jq", `select(.type == "thread" and .resolved) | .pr += {`+b.madeUpFields()+`}`)
	case !b.CanPost && b.Base != "":
		step.Args = append(step.Args, "--jq", fmt.Sprintf(`if .type == "pr" then .base = %[1]q else .pr.base = %[1]q end`, b.Base))
	}
	return step
}

// madeUp is a pr record for a run that has no pull request, or cannot read it. Its plan is never posted.
func (b *bot) madeUp() string {
	return fmt.Sprintf(`{"type": "pr", "node_id": "none", %s, "push": {"after": %q}}`, b.madeUpFields(), b.Head)
}

func (b *bot) madeUpFields() string {
	return fmt.Sprintf(`"repo": null, "number": %d, "state": "OPEN", "base_ref": null, "base": %q, "head": %q`,
		max(b.Number, 1), b.Base, b.Head)
}

// anchor also fetches HEAD's history, which has the parents of a trial merge.
func (b *bot) anchor() cli.Step {
	step := b.call.Stages.Step("anchor", "--fetch")
	for _, commit := range slices.Compact([]string{b.Before, b.Head, "HEAD"}) {
		if commit != "" {
			step.Args = append(step.Args, "--fetch-also", commit)
		}
	}
	return step
}

func (b *bot) addressed() cli.Step {
	return b.call.Stages.Step("addressed", "--push", b.Before+".."+b.Head)
}

// only is the value of --only. What is printed is just what is new.
func (b *bot) only() string {
	given := b.call.Stages.Value("only")
	switch {
	case !b.prints():
		return given
	case b.call.Stages.Value("run") != "":
		return cmp.Or(given, "new")
	}
	return cmp.Or(given, "added")
}

func (b *bot) dedup(args ...string) cli.Step {
	if b.prints() { // its summary is of comments
		args = append(args, "--quiet", "--only", b.only())
	}
	return b.call.Stages.Step("dedup", args...)
}

// post has the user's options last, so that they overrule the CI's.
func (b *bot) post() cli.Step {
	step := b.call.Stages.Step("post", "--where", `.type == "action"`)
	if !b.CanPost {
		step.Args = slices.Concat(b.Instead, step.Args)
	}
	step.Args = slices.Concat(b.PostOptions, step.Args)
	return step
}

// shellPipe is the run as a script. dokimi-addressed needs its commits as it starts, so it waits for the fetch.
func (b *bot) shellPipe() string {
	var sources []string
	if b.hasThreads() {
		sources = append(sources, cli.ShellPipe(b.record(), b.mine()))
	}
	if b.Number == 0 {
		sources = append(sources, cli.ShellWords("echo", b.madeUp()))
	}
	source := sources[0]
	if len(sources) > 1 {
		source = "{ " + strings.Join(sources, "; ") + "; }"
	}
	last := b.post()
	if b.prints() {
		last = cli.Step{Script: "tail -n 1"} // the plan record
	}
	if !b.hasThreads() {
		return source + " |\n  " + cli.ShellPipe(b.dedup(), last) + "\n"
	}
	return fmt.Sprintf("threads=$(%s |\n  %s) &&\nprintf '%%s\\n' \"$threads\" |\n  %s\n",
		source, cli.ShellPipe(b.anchor()), cli.ShellPipe(b.addressed(), b.dedup(), last))
}
