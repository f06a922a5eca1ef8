// Command dokimi-emit writes replay task directories.
package main

import (
	"dokimi/internal/cli"
	"dokimi/internal/command"
)

func main() { cli.Main(command.Emit()) }
