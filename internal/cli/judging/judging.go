// Package judging is the --judge-* flags, for the commands that can ask a judge.
package judging

import (
	"cmp"
	"net/url"
	"os"
	"path/filepath"
	"time"

	urfave "github.com/urfave/cli/v2"

	"dokimi/internal/cli"
	"dokimi/internal/judge"
)

// Flags name a judge and bound its cost.
func Flags() []urfave.Flag {
	return append([]urfave.Flag{
		&urfave.StringFlag{Name: "judge-cmd", Usage: "ask the judge `CMD`: a prompt on standard input, JSON on standard output"},
		&urfave.StringFlag{Name: "judge-url", Usage: "ask the OpenAI-compatible server at `URL`, with the key in DOKIMI_JUDGE_KEY or OPENAI_API_KEY"},
		&urfave.StringFlag{Name: "judge-model", Usage: "the server's model `NAME`"},
		cli.PassEnvFlag(),
		&urfave.BoolFlag{Name: "judge-dry-run", Hidden: true, Usage: "make no call, and count the calls in an estimate record"},
		cli.Tuning(cli.DurationFlag("judge-timeout", 2*time.Minute, "give up on a call after `TIME`")),
		cli.Tuning(cli.CountFlag("judge-jobs", 4, 1, "make `N` calls at once")),
		cli.Tuning(cli.CountFlag("judge-max-calls", 1000, 0, "make at most `N` calls; cached answers are free")),
		&urfave.StringFlag{
			Name: "judge-cache", Hidden: true, EnvVars: []string{"DOKIMI_JUDGE_CACHE"},
			Usage: "keep answers in `DIR`, or nowhere if it is empty", DefaultText: "in the user's cache folder",
		},
	}, cli.MeterFlags()...)
}

// New returns the judge, or nil if none is named.
func New(call *cli.Call) (*judge.Judge, error) {
	flags := call.Flags
	config := judge.Config{
		Command: flags.String("judge-cmd"), URL: flags.String("judge-url"), Model: flags.String("judge-model"),
		Key:     cmp.Or(os.Getenv("DOKIMI_JUDGE_KEY"), os.Getenv("OPENAI_API_KEY")),
		Timeout: call.Duration("judge-timeout"), Jobs: flags.Int("judge-jobs"), MaxCalls: flags.Int("judge-max-calls"),
		CacheDir: flags.String("judge-cache"), PassEnv: call.List("pass-env"), DryRun: flags.Bool("judge-dry-run"),
		Meter: call.Meter(),
	}
	switch {
	case config.Command != "" && config.URL != "":
		return nil, cli.Misuse("give --judge-cmd or --judge-url, not both")
	case (config.URL == "") != (config.Model == ""):
		return nil, cli.Misuse("--judge-url and --judge-model go together")
	case config.URL != "" && !isWebAddress(config.URL):
		return nil, cli.Misuse("--judge-url must start with http:// or https://, as in http://localhost:11434/v1")
	case config.Command == "" && config.URL == "":
		return nil, nil
	}
	if cache, err := os.UserCacheDir(); err == nil && !flags.IsSet("judge-cache") {
		config.CacheDir = filepath.Join(cache, "dokimi", "judge")
	}
	return judge.New(config), nil
}

func isWebAddress(spelled string) bool {
	address, err := url.Parse(spelled)
	return err == nil && (address.Scheme == "http" || address.Scheme == "https")
}
