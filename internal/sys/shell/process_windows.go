package shell

import (
	"context"
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

func newProcess(ctx context.Context, line string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "cmd")
	// cmd has rules of its own for quotes, so the line is passed as it is.
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd /s /c "` + line + `"`}
	return cmd
}

func endGroup(leader *os.Process) error {
	return exec.Command("taskkill", "/t", "/f", "/pid", strconv.Itoa(leader.Pid)).Run()
}

// endWithParent does nothing here: a command outlives a process that is killed.
func endWithParent(*os.Process) (release func()) { return func() {} }

func quote(word string) string { return `"` + word + `"` }
