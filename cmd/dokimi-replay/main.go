// Command dokimi-replay measures how much of past review a reviewer would have caught.
package main

import (
	"cmp"
	"os"
	"slices"
	"strings"

	urfave "github.com/urfave/cli/v2"

	"dokimi/internal/cli"
)

var stages = []string{"record", "mine", "anchor", "addressed", "emit", "check", "draft", "run", "grade", "report"}

func main() { cli.Main(command()) }

func command() cli.Command {
	return cli.Command{
		Name: "dokimi-replay", Summary: "replay past reviews: would a reviewer have caught what people did?", Arguments: "[CLONE]",
		Description: "Records the merged pull requests, finds which review comments were addressed, has the reviewer\n" +
			"review the same changes, and prints a report. Its pages and the paid answers stay in the output\n" +
			"folder, so the same command resumes. The token is in GH_TOKEN, GITLAB_TOKEN or GITEA_TOKEN.",
		Example: "dokimi-replay . --last 200 --by reviewer    # whose comments are acted on? No model is needed.\n" +
			"  dokimi-replay . --last 25 --reviewer CMD    # does our guidance help this reviewer?",
		Flags: []urfave.Flag{
			&urfave.StringSliceFlag{Name: "threads", Usage: "read the recording `FILE`, and ask no forge; may be repeated"},
			&urfave.StringFlag{Name: "out", Usage: "leave the results in `DIR`; with nothing else to do, only build the tasks", DefaultText: "replay, or scorecard"},
			&urfave.BoolFlag{Name: "dry-run", Usage: "count the calls of the reviewer and the judge, and make none"},
			&urfave.BoolFlag{Name: "improve", Usage: "have the judge draft rules from the earlier pull requests, and test them on the later"},
			&urfave.StringSliceFlag{
				Name: "stage", Hidden: true, KeepSpace: true,
				Usage: "as `NAME=CMD`, run a shell command in place of a stage; to give one stage an option, write --emit.window 3",
			},
			&urfave.StringFlag{Name: "repo", Hidden: true, Usage: "the clone, at `DIR`, in place of the argument"},
			&urfave.BoolFlag{Name: "judge-dry-run", Hidden: true, Usage: "the same as --dry-run"},
		},
		Front: &cli.Front{
			Stages: stages,
			Shown: []string{
				"last", "since", "reviewers", "per", "judge-cmd", "max-cost", "arm", "reviewer", "reps", "format", "by",
				"fail-under-same-point",
			},
			Only:     map[string]string{"where": "anchor", "jq": "anchor", "format": "report", "timeout": "run"},
			Withheld: []string{"save", "diff", "ledger", "push", "name", "print-query", "print-pr-query", "fetch-also"},
		},
		Run: runReplay,
	}
}

// job is what the command line asks for.
type job struct {
	*cli.Call
	repo, out string
	threads   []string
	// scripts stand in for stages, by their names.
	scripts                               map[string]string
	isDry, reviews, improves, isScorecard bool
	folders
}

func runReplay(call *cli.Call) error {
	j, err := readJob(call)
	if err == nil {
		err = j.refuseIdleOptions()
	}
	if err == nil {
		err = cmp.Or(j.addDefaults(), os.Setenv("DOKIMI_REPO", j.repo), os.Setenv("DOKIMI_OUT", j.out))
	}
	switch {
	case err != nil:
		return err
	case call.Flags.Bool("print-pipe"):
		return j.printPipe()
	}
	if err := j.openFolders(); err != nil {
		return err
	}
	return j.run()
}

func readJob(call *cli.Call) (*job, error) {
	flags := call.Flags
	j := &job{
		Call: call, out: flags.String("out"), threads: flags.StringSlice("threads"), scripts: map[string]string{},
		isDry: flags.Bool("dry-run") || flags.Bool("judge-dry-run"), improves: flags.Bool("improve"),
	}
	clones := flags.Args().Slice()
	if flags.IsSet("repo") {
		clones = append(clones, flags.String("repo"))
	}
	if len(clones) > 1 {
		return nil, cli.Misuse("%q and %q cannot both be the clone", clones[0], clones[1])
	}
	j.repo = cmp.Or(strings.Join(clones, ""), ".")
	for _, given := range flags.StringSlice("stage") {
		stage, script, _ := strings.Cut(given, "=")
		if script == "" || !slices.Contains(stages, stage) {
			return nil, cli.Misuse("--stage takes NAME=CMD, with one of these names: %s", strings.Join(stages, " "))
		}
		j.scripts[stage] = script
	}
	j.reviews = j.has("reviewer") || j.scripts["run"] != ""
	j.isScorecard = j.has("by") && !j.reviews && !j.improves
	switch {
	case j.improves && !j.hasJudge() && j.scripts["draft"] == "":
		return nil, cli.Misuse("--improve needs a judge: give --judge-cmd or --judge-url")
	case j.improves && j.has("arm"):
		return nil, cli.Misuse("--improve compares the current guidance with the draft, and takes no --arm")
	case j.isScorecard:
		j.out = cmp.Or(j.out, "scorecard")
	case j.reports():
		j.out = cmp.Or(j.out, "replay")
	case j.out == "":
		return nil, cli.Misuse("say what to do: --by reviewer for a scorecard, --reviewer CMD for a replay, or --out DIR for the tasks")
	}
	return j, nil
}

func (j *job) has(option string) bool { return len(j.Stages.Values(option)) > 0 }

func (j *job) hasJudge() bool { return j.has("judge-cmd") || j.has("judge-url") }

func (j *job) reports() bool { return j.reviews || j.improves || j.isScorecard }

// whyIdle says why a stage does not run in this job, or is empty.
func (j *job) whyIdle(stage string) string {
	switch stage {
	case "record":
		if len(j.threads) > 0 || j.scripts["mine"] != "" && j.scripts["record"] == "" {
			return "is for recording, and the threads are given"
		}
	case "emit", "check":
		if j.isScorecard {
			return "is for tasks, and a scorecard builds none"
		}
	case "draft":
		if !j.improves {
			return "needs --improve"
		}
	case "run", "grade":
		if !j.reviews {
			return "needs --reviewer"
		}
	case "report":
		if !j.reports() {
			return "needs --reviewer or --by"
		}
	}
	return ""
}

// refuseIdleOptions refuses an option that no stage would get.
func (j *job) refuseIdleOptions() error {
	for _, setting := range j.Stages.Settings {
		var reasons []string
		for _, stage := range setting.Stages {
			if why := j.whyIdle(stage); why != "" {
				reasons = append(reasons, why)
			} else if j.scripts[stage] != "" {
				reasons = append(reasons, "is for "+stage+", which --stage replaces")
			}
		}
		if len(reasons) == len(setting.Stages) {
			return cli.Misuse("--%s %s", setting.Name, reasons[0])
		}
	}
	return nil
}

// addDefaults sets the options in which this job differs from its stages run by hand. The user's own outrank them.
func (j *job) addDefaults() error {
	defaults := []string{"--only-addressed"}
	if j.whyIdle("record") == "" {
		defaults = append(defaults, "--fetch")
	}
	if j.isScorecard && !j.has("from") {
		defaults = append(defaults, "--reviewers=all")
	}
	if j.improves {
		defaults = append(defaults, "--hold-out=25%")
	}
	for _, path := range j.overrides() {
		defaults = append(defaults, "--overrides="+path)
	}
	return j.Stages.Prepend(defaults...)
}
