package judge

import (
	"context"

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
	if err != nil {
		return gjson.Result{}, err
	}
	return answerIn(output)
}

func (j *Judge) callCommand(ctx context.Context, prompt string) (string, error) {
	output, _, err := shell.Command{Line: j.Command, Timeout: j.Timeout}.Run(ctx, prompt)
	return output, err
}
