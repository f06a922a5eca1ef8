package cli

import "os/exec"

func leadGroup(*exec.Cmd) {}

// startTied only starts the process here: it outlives a front command that is killed.
func startTied(process *exec.Cmd) (wait func() error, err error) {
	return process.Wait, process.Start()
}
