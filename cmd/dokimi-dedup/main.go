// Command dokimi-dedup plans which findings to post and which threads to resolve.
package main

import (
	"dokimi/internal/cli"
	"dokimi/internal/command"
)

func main() { cli.Main(command.Dedup()) }
