// Command dokimi-replay runs a reviewer on replay tasks.
package main

import (
	"dokimi/internal/cli"
	"dokimi/internal/command/replay"
)

func main() { cli.Main(replay.Command()) }
