// Command dokimi-run runs a reviewer on replay tasks.
package main

import (
	"dokimi/internal/cli"
	"dokimi/internal/command/run"
)

func main() { cli.Main(run.Command()) }
