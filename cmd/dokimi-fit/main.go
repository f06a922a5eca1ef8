// Command dokimi-fit fits the verdict's model to labelled threads.
package main

import (
	"dokimi/internal/cli"
	"dokimi/internal/command/fit"
)

func main() { cli.Main(fit.Command()) }
