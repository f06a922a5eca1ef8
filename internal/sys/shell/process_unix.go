//go:build unix

package shell

import (
	"context"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
)

func newProcess(ctx context.Context, line string) *exec.Cmd {
	return exec.CommandContext(ctx, "/bin/sh", "-c", line)
}

// LeadGroup has a process be ended with all that it has started. The terminal's keys no longer reach it.
func LeadGroup(process *exec.Cmd) { process.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} }

// StartTied starts a process that gets a signal when its context ends, or when this process does,
// even by SIGKILL: a watcher waits for a pipe from this process to close without a word.
func StartTied(process *exec.Cmd, signal syscall.Signal) (wait func() error, err error) {
	target := func() int {
		if process.SysProcAttr != nil {
			return -process.Process.Pid
		}
		return process.Process.Pid
	}
	process.Cancel = func() error { return syscall.Kill(target(), signal) }
	if err := process.Start(); err != nil {
		return nil, err
	}
	watcher := exec.Command("/bin/sh", "-c", `read -r _ || kill "-$0" "$1"`, strconv.Itoa(int(signal)), strconv.Itoa(target()))
	LeadGroup(watcher)
	lifeline, err := watcher.StdinPipe()
	if err != nil || watcher.Start() != nil {
		return process.Wait, nil //nolint:nilerr // the job can be done without one
	}
	return func() error {
		err := process.Wait()
		_, _ = lifeline.Write([]byte("\n"))
		_ = watcher.Wait()
		return err
	}, nil
}

func quote(word string) string { return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" }
