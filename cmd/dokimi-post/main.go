// Command dokimi-post carries out a plan on the forge.
package main

import (
	"dokimi/internal/cli"
	"dokimi/internal/command/post"
)

func main() { cli.Main(post.Command()) }
