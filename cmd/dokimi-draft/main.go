// Command dokimi-draft drafts guidance from review comments.
package main

import (
	"dokimi/internal/cli"
	"dokimi/internal/command/draft"
)

func main() { cli.Main(draft.Command()) }
