package findings

import (
	"cmp"
	"embed"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/itchyny/gojq"
	"github.com/reviewdog/errorformat/fmts"
	"go.yaml.in/yaml/v3"

	"dokimi/internal/record"
)

//go:embed formats/*.yaml
var toolFiles embed.FS

// tool is a file of the folder formats, whose README.md explains the keys.
type tool struct {
	name string
	// program takes a list of its objects, and is compiled when it is first needed.
	program func() (*gojq.Code, error)

	Runs []string
	// Model says that it is an agent, which no error in the code stops.
	Model         bool
	Level         string
	Levels        map[string]string
	Columns       Unit
	UnsafeFixes   bool   `yaml:"unsafe_fixes"`
	LineBreaks    string `yaml:"line_breaks"`
	CountsInCells bool   `yaml:"counts_in_cells"`
	Fatal         []int
	Finds         *pattern
	Stops         []stop
	Caps          *capOptions
	Text          textFormat
	JSON          jsonFormat

	// Only the unknown tool has these, which serve all.
	Terms                map[string]string
	Owners, Tallies      map[string]*pattern
	Preamble, Said, Fine *pattern
}

// stop describes some errors of a tool, and how far their harm reaches. A pattern that is left out fits all.
type stop struct {
	Rule, Level, Message *pattern
	Spoils               string
}

// Any other value spoils the run.
const spoilsNothing, spoilsFile, spoilsProof = "nothing", "file", "proof"

// unknownName is that of the file which describes all other tools.
const unknownName = "text"

// tools reads a tool's file when it is first needed.
var tools = sync.OnceValue(func() map[string]func() *tool {
	byName := map[string]func() *tool{}
	entries, _ := toolFiles.ReadDir("formats") // it is embedded
	for _, entry := range entries {
		name := strings.TrimSuffix(entry.Name(), ".yaml")
		byName[name] = sync.OnceValue(func() *tool { return mustLoad(name) })
	}
	return byName
})

func mustLoad(name string) *tool {
	file, _ := toolFiles.Open("formats/" + name + ".yaml") // it is embedded
	decoder, loaded := yaml.NewDecoder(file), &tool{}
	decoder.KnownFields(true)
	if err := decoder.Decode(loaded); err != nil {
		panic(fmt.Sprintf("formats/%s.yaml: %v", name, err))
	}
	if !loaded.JSON.Slurp {
		loaded.JSON.Jq = ".[] | " + loaded.JSON.Jq
	}
	loaded.program = sync.OnceValues(func() (*gojq.Code, error) { return compile(loaded.JSON.Jq) })
	if name != unknownName {
		loaded.name = name
	}
	return loaded
}

func unknownTool() *tool { return tools()[unknownName]() }

func toolNamed(name string) *tool {
	if load := tools()[name]; load != nil {
		return load()
	}
	return unknownTool()
}

func (t *tool) isKnown() bool { return t.name != "" }

// findsWith reports whether a status above 1 only says that the tool has found something.
func (t *tool) findsWith(status int) bool {
	return t.Finds != nil && t.Finds.matches(strconv.Itoa(status))
}

// knownTools are in the order in which their patterns are tried.
var knownTools = sync.OnceValue(func() (known []*tool) {
	for _, name := range slices.Sorted(maps.Keys(tools())) {
		if name != unknownName {
			known = append(known, toolNamed(name))
		}
	}
	slices.SortStableFunc(known, func(a, b *tool) int { return a.Text.Order - b.Text.Order })
	return known
})

// ownerOf is the tool that a rule gives away, in any format.
func ownerOf(rule string) *tool {
	for name, rules := range unknownTool().Owners {
		if rules.matches(rule) {
			return toolNamed(name)
		}
	}
	return unknownTool()
}

var betweenWords = regexp.MustCompile(`[^\w.+-]+`)

// namedTools are the one that Format names, or else those that the command runs.
func (r Reader) namedTools() (named []*tool) {
	if chosen := toolNamed(r.Format); chosen.isKnown() {
		return []*tool{chosen}
	}
	if r.Command == "" {
		return nil
	}
	words := " " + betweenWords.ReplaceAllString(r.Command, " ") + " "
	isRun := func(phrase string) bool { return strings.Contains(words, " "+phrase+" ") }
	for _, t := range knownTools() {
		if isRun(t.name) && len(t.Runs) == 0 || slices.ContainsFunc(t.Runs, isRun) {
			named = append(named, t)
		}
	}
	return named
}

// severity puts a level in the terms of a review. A word that is not known stays, to be warned of.
func (t *tool) severity(level string) string {
	level = cmp.Or(level, t.Level)
	word := strings.ToLower(level)
	if parsed, known := record.ParseSeverity(cmp.Or(t.Levels[word], unknownTool().Levels[word], word)); known {
		return parsed
	}
	return level
}

func (t *tool) spoiledBy(f *Finding) string {
	for _, s := range t.Stops {
		if s.Level.matches(f.Severity) && s.Rule.matches(f.Rule) && s.Message.matches(f.Message) {
			return s.Spoils
		}
	}
	return spoilsNothing
}

// Format describes one kind of output of one tool.
type Format struct {
	// Name is a value for Reader.Format. A tool's text and its JSON share one.
	Name string
	// Kind is "text", "JSON", "shared" or "errorformat".
	Kind string
	// Command makes such output.
	Command string
	// Real says that its sample is from a run of the tool.
	Real bool
}

// sharedFormats are those in which no text is a report.
var sharedFormats = []string{"sarif", "rdjson", "rdjsonl", "code-climate"}

// Formats lists all that can be read, by name.
func Formats() (all []Format) {
	for _, name := range append([]string{"checkstyle", "diff"}, sharedFormats...) {
		all = append(all, Format{Name: name, Kind: "shared", Real: true})
	}
	all = append(all, Format{Name: unknownName, Kind: "text"})
	for _, t := range knownTools() {
		if t.Text.Command != "" {
			all = append(all, Format{t.name, "text", t.Text.Command, t.Text.Real})
		}
		if t.JSON.Command != "" {
			all = append(all, Format{t.name, "JSON", t.JSON.Command, t.JSON.Real})
		}
	}
	for name := range fmts.DefinedFmts() {
		if !toolNamed(name).isKnown() {
			all = append(all, Format{Name: name, Kind: "errorformat"})
		}
	}
	slices.SortStableFunc(all, func(a, b Format) int { return strings.Compare(a.Name, b.Name) })
	return all
}
