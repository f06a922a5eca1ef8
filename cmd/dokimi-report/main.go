// Command dokimi-report summarises threads or grades.
package main

import (
	"dokimi/internal/cli"
	"dokimi/internal/command"
)

func main() { cli.Main(command.Report()) }
