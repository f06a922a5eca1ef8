// Command dokimi-dedup plans which findings to post and which threads to resolve.
package main

import (
	"dokimi/internal/cli"
	"dokimi/internal/command/dedup"
)

func main() { cli.Main(dedup.Command()) }
