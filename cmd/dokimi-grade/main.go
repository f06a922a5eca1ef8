// Command dokimi-grade scores reviewers' answers.
package main

import (
	"dokimi/internal/cli"
	"dokimi/internal/command"
)

func main() { cli.Main(command.Grade()) }
