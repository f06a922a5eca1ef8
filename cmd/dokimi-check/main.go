// Command dokimi-check checks that replay tasks are sound.
package main

import (
	"dokimi/internal/cli"
	"dokimi/internal/command/check"
)

func main() { cli.Main(check.Command()) }
