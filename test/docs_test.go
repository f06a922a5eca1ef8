package test

import (
	"os/exec"
	"regexp"
	"testing"

	"dokimi/internal/gittest"
)

// example is a shell block of a page, and the output block after it if there is one.
var example = regexp.MustCompile("(?s)```sh\n(.*?)```\n(?:\n```text\n(.*?)```)?")

func TestExamplesPrintWhatThePagesSay(t *testing.T) {
	if _, err := exec.LookPath("jq"); err != nil {
		t.Skip("the examples need jq")
	}
	for _, page := range []string{"recipes.md", "own-stage.md"} {
		t.Run(page, func(t *testing.T) {
			t.Parallel()
			s := inDemo(t)
			s.run("cp ../threads.json ../reviewer.sh .")
			examples := example.FindAllStringSubmatch(gittest.Read(t, "../docs/"+page), -1)
			if len(examples) == 0 {
				t.Fatal("the page has no example")
			}
			for _, e := range examples {
				if got := s.run(e[1]); got != e[2] {
					t.Errorf("%sprints\n%sbut the page says\n%s", e[1], got, e[2])
				}
			}
		})
	}
}
