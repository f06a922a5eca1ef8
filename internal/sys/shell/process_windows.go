package shell

import (
	"context"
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

// LeadGroup does nothing here, where a process is always ended with all that it has started.
func LeadGroup(*exec.Cmd) {}

// StartTied starts a process that ends with its context. Here it outlives a process that is killed.
func StartTied(process *exec.Cmd, _ syscall.Signal) (wait func() error, err error) {
	process.Cancel = func() error {
		return exec.Command("taskkill", "/t", "/f", "/pid", strconv.Itoa(process.Process.Pid)).Run()
	}
	return process.Wait, process.Start()
}

func quote(word string) string { return `"` + word + `"` }
