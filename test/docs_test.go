package test

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"dokimi/internal/gittest"
)

// example is an sh block of a page, and the output block after it if there is one. The
// blocks that need a forge or a model are marked as bash.
var example = regexp.MustCompile("(?s)```sh\n(.*?)```\n(?:\n```text\n(.*?)```)?")

func TestExamplesPrintWhatThePagesSay(t *testing.T) {
	for page, program := range map[string]string{"tutorials/bot.md": "ruff", "tutorials/replay.md": "bash", "how-to/scripts.md": "jq"} {
		t.Run(page, func(t *testing.T) {
			t.Parallel()
			if _, err := exec.LookPath(program); err != nil {
				t.Skip("the examples need " + program)
			}
			s := inDemo(t)
			s.run("cp ../threads.json ../reviewer.sh .")
			if program == "ruff" {
				s.dir = t.TempDir()
			}
			s.env = []string{"DOKIMI_BASE_CACHE=", "GIT_CONFIG_GLOBAL=" + filepath.Join(t.TempDir(), "config")}
			s.run("git config --global user.name author; git config --global user.email author@example.invalid")
			examples := example.FindAllStringSubmatch(gittest.Read(t, "../docs/"+page), -1)
			if len(examples) == 0 {
				t.Fatal("the page has no example")
			}
			for _, e := range examples {
				withGaps := strings.NewReplacer("\\.\\.\\.\n", ".*").Replace(regexp.QuoteMeta(e[2]))
				if got := s.run(e[1]); !regexp.MustCompile("(?s)^" + withGaps + "$").MatchString(got) {
					t.Errorf("%sprints\n%sbut the page says\n%s", e[1], got, e[2])
				}
			}
		})
	}
}

var (
	link       = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`)
	heading    = regexp.MustCompile(`(?m)^#+ (.*)`)
	notInSlugs = regexp.MustCompile(`[^\w -]`)
)

func TestEachLinkOfTheManualLeadsSomewhere(t *testing.T) {
	pages := []string{"../README.md", "../CHANGELOG.md", "../internal/findings/formats/README.md"}
	must(t, filepath.WalkDir("../docs", func(path string, _ fs.DirEntry, err error) error {
		if filepath.Ext(path) == ".md" {
			pages = append(pages, path)
		}
		return err
	}))
	for _, page := range pages {
		for _, found := range link.FindAllStringSubmatch(gittest.Read(t, page), -1) {
			target, section := page, found[2]
			if found[1] != "" {
				target = filepath.Join(filepath.Dir(page), found[1])
			}
			if _, err := os.Stat(target); err != nil || section != "" && !hasSection(gittest.Read(t, target), section) {
				t.Errorf("%s: %s leads nowhere", page, found[0])
			}
		}
	}
}

func hasSection(page, slug string) bool {
	for _, found := range heading.FindAllStringSubmatch(page, -1) {
		words := notInSlugs.ReplaceAllString(strings.ToLower(found[1]), "")
		if strings.ReplaceAll(words, " ", "-") == slug {
			return true
		}
	}
	return false
}
