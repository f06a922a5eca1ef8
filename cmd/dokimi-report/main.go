// Command dokimi-report summarises threads or grades.
package main

import (
	"dokimi/internal/cli"
	"dokimi/internal/command/report"
)

func main() { cli.Main(report.Command()) }
