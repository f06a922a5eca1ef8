// Command dokimi-bot posts a tool's new findings on a pull request, and resolves the fixed ones.
package main

import (
	"dokimi/internal/cli"
	"dokimi/internal/command/bot"
)

func main() { cli.Main(bot.Command()) }
