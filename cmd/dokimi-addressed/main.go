// Command dokimi-addressed says whether each thread was addressed.
package main

import (
	"dokimi/internal/cli"
	"dokimi/internal/command"
)

func main() { cli.Main(command.Addressed()) }
