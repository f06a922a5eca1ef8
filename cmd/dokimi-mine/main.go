// Command dokimi-mine turns recorded review threads into records.
package main

import (
	"dokimi/internal/cli"
	"dokimi/internal/command"
)

func main() { cli.Main(command.Mine()) }
