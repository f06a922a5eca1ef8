// Command dokimi-bot posts a tool's new findings on a pull request, and resolves the fixed ones.
package main

import (
	"cmp"
	"fmt"
	"os"
	"slices"

	urfave "github.com/urfave/cli/v2"

	"dokimi/internal/cli"
	"dokimi/internal/cli/remote"
	"dokimi/internal/forge"
	"dokimi/internal/git"
	"dokimi/internal/threads/mine"
)

func main() { cli.Main(command()) }

func command() cli.Command {
	const fromCI = "from the CI"
	pr := cli.CountFlag("pr", 0, 1, "the pull request's `NUMBER`")
	pr.DefaultText = fromCI
	return cli.Command{
		Name: "dokimi-bot", Summary: "post a tool's new findings on a pull request, and resolve the fixed ones",
		Description: "Run it in a checkout. It learns the pull request and the push from the CI, and fetches the\n" +
			"commits that it needs. Outside CI and without --pr, it prints the findings that are new\n" +
			"against the default branch, and needs no token and no network.",
		Example: "dokimi-bot --name ruff --run 'ruff check --output-format json' --exhaustive --only new --fail-on major",
		Flags: []urfave.Flag{
			pr,
			&urfave.StringFlag{Name: "before", DefaultText: fromCI, Usage: "the head before this push, as a `SHA`"},
			&urfave.StringFlag{Name: "head", DefaultText: fromCI + ", or else HEAD", Usage: "the pull request's head, as a `SHA`, where a trial merge is checked out"},
			&urfave.StringFlag{Name: "base", DefaultText: fromCI + ", or else the default branch", Usage: "where nothing is posted, compare the head with `COMMIT`"},
			&urfave.StringFlag{Name: "from", Value: mine.Me, DefaultText: "the token's", Usage: "the bot's account, as a `LOGIN`"},
			&urfave.StringFlag{Name: "mode", Value: "auto", Hidden: true, Usage: "comments, annotations, or `auto` for comments wherever the token can write"},
		},
		Front: &cli.Front{
			Stages: []string{"dedup", "post", "addressed", "anchor", "mine", "record"},
			Shown: []string{
				"run", "findings", "format", "errorformat", "name", "exhaustive", "only", "min-severity", "fail-on",
				"judge-cmd", "dry-run", "annotations",
			},
			Only: map[string]string{"where": "dedup", "jq": "dedup"},
			Withheld: []string{
				"commit", "last", "since", "until", "out", "reviewers", "print-query", "print-pr-query",
				"fetch", "fetch-also", "per", "guidance", "eval-dir",
				"push", "rule", "overrides", "model", "propose-kinds", "judge-dry-run",
			},
		},
		Run: runBot,
	}
}

// bot is one run. Its Job is the CI's, as the options have changed it.
type bot struct {
	forge.Job
	call   *cli.Call
	inCI   bool
	repo   *git.Repo
	origin git.Remote
	// toWrite names the permission that comments need.
	toWrite string
	// merged are the commits that this push has added to the default branch.
	merged []git.ID
}

func runBot(call *cli.Call) error {
	if call.Flags.NArg() > 0 {
		return cli.Misuse("%q is no option; give a command line to --run, or a file to --findings", call.Flags.Args().First())
	}
	b := &bot{call: call}
	if err := b.readJob(); err != nil {
		return err
	}
	// With no clone to open, dokimi-dedup checks its options and runs no tool.
	if err := call.Vet(b.dedup("--repo", os.DevNull, os.DevNull), b.post()); err != nil {
		return err
	}
	if err := b.openCheckout(); err != nil {
		return err
	}
	if b.Number == 0 {
		if err := b.findBase(); err != nil {
			return err
		}
	}
	if call.Flags.Bool("print-pipe") {
		return call.Print(b.shellPipe())
	}
	return b.run()
}

// readJob lets the options overrule the CI.
func (b *bot) readJob() error {
	flags, stages := b.call.Flags, b.call.Stages
	mode, err := b.call.Choice("mode", "auto", "comments", "annotations")
	if err != nil {
		return err
	}
	query := remote.Query{Forge: stages.Value("forge"), URL: stages.Value("forge-url"), Project: stages.Value("project")}
	if flags.IsSet("pr") || query.Forge != "" { // a hook needs no forge, whatever server origin is
		query.Origin = remote.Asked(b.call, b.dir()).Origin
	}
	found, err := remote.Locate(query, os.Getenv)
	if err != nil {
		return err
	}
	b.Job, b.inCI, b.toWrite = found.Job, found.InCI, found.Forge.ToWrite
	b.origin = found.Git(cmp.Or(stages.Value("remote"), "origin"))
	if number := flags.Int("pr"); number != 0 && number != b.Number {
		b.Job = forge.Job{Number: number, CanPost: true, PostOptions: b.PostOptions, Instead: b.Instead}
	}
	b.Head = cmp.Or(flags.String("head"), b.Head, "HEAD")
	b.Before = cmp.Or(flags.String("before"), b.Before)
	b.Base = cmp.Or(flags.String("base"), b.Base)
	annotates := mode == "annotations" || stages.IsOn("annotations")
	if annotates || b.Number == 0 {
		b.CanPost = false
	} else if mode == "comments" {
		b.CanPost = true
	}
	if len(b.Instead) == 0 && (annotates || stages.IsOn("workflow")) {
		b.Instead = []string{"--annotations"}
	}
	return nil
}

func (b *bot) dir() string { return cmp.Or(b.call.Stages.Value("repo"), os.Getenv("DOKIMI_REPO"), ".") }

// openCheckout refuses one that is of another commit, whose findings say nothing of the head.
func (b *bot) openCheckout() (err error) {
	if b.repo, err = git.Open(b.call.Ctx, b.dir()); err != nil {
		return err
	}
	b.call.OnExit(b.repo.Close)
	checkedOut, err := b.repo.Commit(git.ID(b.sha("HEAD")))
	if err != nil {
		return fmt.Errorf("nothing is checked out in %s: %w", b.dir(), err)
	}
	b.Head, b.Base = b.sha(b.Head), b.sha(b.Base)
	head := git.ID(b.Head)
	isTrialMerge := len(checkedOut.Parents) > 1 && slices.Contains(checkedOut.Parents, head)
	if head != checkedOut.ID && !isTrialMerge {
		return fmt.Errorf("the pull request's head must be checked out, or a merge of it; that is %s, but the checkout is of %s",
			head.Short(), checkedOut.ID.Short())
	}
	return nil
}

// sha spells out a revision that the clone knows. Any other stays as it is, since a SHA may yet be fetched.
func (b *bot) sha(revision string) string {
	if revision == "" {
		return ""
	}
	known, _ := b.repo.Resolve(revision)
	return cmp.Or(string(known), revision)
}
