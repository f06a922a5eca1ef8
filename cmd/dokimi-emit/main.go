// Command dokimi-emit writes replay task directories.
package main

import (
	"dokimi/internal/cli"
	"dokimi/internal/command/emit"
)

func main() { cli.Main(emit.Command()) }
