// Command dokimi-mine turns recorded review threads into records.
package main

import (
	"dokimi/internal/cli"
	"dokimi/internal/command/mine"
)

func main() { cli.Main(mine.Command()) }
