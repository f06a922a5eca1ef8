// Command dokimi-anchor finds where each thread points, and its replay task.
package main

import (
	"dokimi/internal/cli"
	"dokimi/internal/command/anchor"
)

func main() { cli.Main(anchor.Command()) }
