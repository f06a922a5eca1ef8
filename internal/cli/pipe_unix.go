//go:build unix

package cli

import (
	"os/exec"
	"strconv"
	"syscall"
)

// leadGroup lets a script be ended with all that it has started. A filter ends its own children,
// and stays in our group, where the terminal's keys reach it.
func leadGroup(process *exec.Cmd) { process.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} }

// startTied starts a process that ends when this one does, even by SIGKILL: a watcher
// waits for a pipe from this process to close without a word.
func startTied(process *exec.Cmd) (wait func() error, err error) {
	target := func() int {
		if process.SysProcAttr != nil {
			return -process.Process.Pid
		}
		return process.Process.Pid
	}
	process.Cancel = func() error { return syscall.Kill(target(), syscall.SIGTERM) }
	if err := process.Start(); err != nil {
		return nil, err
	}
	watcher := exec.Command("/bin/sh", "-c", `read -r _ || kill -s TERM -- "$0"`, strconv.Itoa(target()))
	leadGroup(watcher)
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
