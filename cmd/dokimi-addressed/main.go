// Command dokimi-addressed says whether each thread was addressed.
package main

import (
	"dokimi/internal/cli"
	"dokimi/internal/command/addressed"
)

func main() { cli.Main(addressed.Command()) }
