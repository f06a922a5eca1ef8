//go:build unix

package shell

import (
	"context"
	"os"
	"os/exec"
	"strings"
	"syscall"
)

func newProcess(ctx context.Context, line string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "/bin/sh", "-c", line)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	return cmd
}

func endGroup(leader *os.Process) error { return syscall.Kill(-leader.Pid, syscall.SIGKILL) }

// endWithParent has a group end when this process does, even by SIGKILL. It adds a member
// that waits for a pipe from this process to close.
func endWithParent(leader *os.Process) (release func()) {
	watcher := exec.Command("/bin/sh", "-c", "read -r _; kill -s KILL 0")
	watcher.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: leader.Pid}
	pipe, err := watcher.StdinPipe()
	if err != nil || watcher.Start() != nil { // as when the group has ended already
		return func() {}
	}
	return func() {
		_ = pipe.Close()
		_ = watcher.Wait() // it ends by a signal
	}
}

func quote(word string) string { return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" }
