// Command dokimi-anchor finds where each thread points, and its replay task.
package main

import (
	"dokimi/internal/cli"
	"dokimi/internal/command"
)

func main() { cli.Main(command.Anchor()) }
