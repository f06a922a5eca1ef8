package judge

import (
	"context"
	"os"

	"github.com/tidwall/gjson"

	"dokimi/internal/sys/shell"
)

// call returns the JSON object that the model answers with.
func (j *Judge) call(ctx context.Context, prompt string) (gjson.Result, error) {
	send := j.callServer
	if j.Command != "" {
		send = j.callCommand
	}
	output, err := send(ctx, prompt)
	if cost := shell.CostIn(output); cost != nil {
		j.Meter.Charge(*cost)
	}
	if err != nil {
		return gjson.Result{}, err
	}
	return answerIn(output)
}

// callCommand runs the judge in an empty folder. In the checkout, an agent
// would load the guidance and run the hooks of the very code that it judges.
func (j *Judge) callCommand(ctx context.Context, prompt string) (string, error) {
	dir, err := os.MkdirTemp("", "dokimi-judge-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(dir)
	command := shell.Command{
		Line: shell.WithAbsolutePaths(j.Command), Timeout: j.Timeout, Mask: j.mask,
		Dir: dir, Env: append(shell.WithoutTokens(os.Environ(), j.PassEnv), "PWD="+dir),
	}
	output, _, err := command.Run(ctx, prompt)
	return output, err
}
