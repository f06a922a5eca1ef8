// Command dokimi-grade scores reviewers' answers.
package main

import (
	"dokimi/internal/cli"
	"dokimi/internal/command/grade"
)

func main() { cli.Main(grade.Command()) }
