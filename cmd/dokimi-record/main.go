// Command dokimi-record records pull requests from the forge.
package main

import (
	"dokimi/internal/cli"
	"dokimi/internal/command/record"
)

func main() { cli.Main(record.Command()) }
