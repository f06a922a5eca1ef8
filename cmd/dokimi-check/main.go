// Command dokimi-check checks that replay tasks are sound.
package main

import (
	"dokimi/internal/cli"
	"dokimi/internal/command"
)

func main() { cli.Main(command.Check()) }
