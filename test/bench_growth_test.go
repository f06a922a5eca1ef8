package test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"dokimi/internal/gittest"
	"dokimi/internal/record"
)

// spacing keeps two commented lines in hunks of their own.
const spacing = 10

// wide is one pull request that adds a line at each of many places, gets a
// comment on each, and fixes every other one.
type wide struct {
	files, perFile int
	// renames moves each file as it is fixed.
	renames bool
}

func (w wide) tree(folder string, code func(place int) string) gittest.Files {
	files := gittest.Files{}
	for file := range w.files {
		var content strings.Builder
		for i := range w.perFile {
			place := file*w.perFile + i
			content.WriteString(gittest.Numbered(place*spacing+1, place*spacing+spacing-1) + code(place))
		}
		files[fmt.Sprintf("%s/f%d.py", folder, file)] = content.String()
	}
	return files
}

// make records the pull request in threads.json, and a finding on each place in findings.json.
func (w wide) make(b *testing.B) shell {
	b.Helper()
	p := gittest.New(b, w.tree("src", func(int) string { return "" })).
		OpenPR(w.tree("src", func(place int) string { return fmt.Sprintf("price_%d = float(text)\n", place) }))
	var (
		threads  []object
		findings []record.Finding
	)
	reviewed, folder := p.Head(), "src"
	if w.renames {
		folder = "lib"
		p.Git("mv", "src", folder)
	}
	for place := range w.files * w.perFile {
		name, line := fmt.Sprintf("/f%d.py", place/w.perFile), (place%w.perFile+1)*spacing
		findings = append(findings, finding(folder+name, line, fmt.Sprintf("price_%d is never read.", place)), finding(folder+name, line-5, "No use."))
		threads = append(threads, object{
			"id": fmt.Sprint("T", place), "path": "src" + name,
			"originalLine": line, "originalCommit": object{"oid": reviewed},
			"comments": object{
				"nodes": []object{
					{"author": object{"login": "reviewer"}, "body": "Please use `Decimal`.", "createdAt": "2024-01-03T00:00:00Z"},
				},
			},
		})
	}
	head := p.Commit(w.tree(folder, func(place int) string {
		return fmt.Sprintf("price_%d = %s(text)\n", place, []string{"Decimal", "float"}[place%2])
	}))
	p.Squash()
	p.Git("repack", "-ad")
	pr := func(state string, merge any, threads []object) string {
		return toJSON(b, object{
			"number": 1, "state": state, "author": object{"login": "author"},
			"baseRefOid": p.Ref.Base, "headRefOid": head,
			"mergeCommit": merge, "reviewThreads": object{"nodes": threads},
		})
	}
	gittest.Write(b, filepath.Join(p.Dir, "threads.json"), pr("MERGED", object{"oid": p.Ref.Merge}, threads))
	gittest.Write(b, filepath.Join(p.Dir, "open.json"), pr("OPEN", nil, []object{}))
	gittest.Write(b, filepath.Join(p.Dir, "findings.json"), toJSON(b, findings))
	p.Git("switch", "pr1")
	p.Git("branch", "--force", "main", string(p.Ref.Base))
	return shell{TB: b, dir: p.Dir}
}

// BenchmarkGrowth gives each shape of input at two sizes, ten times apart.
func BenchmarkGrowth(b *testing.B) {
	const (
		build = "rm -rf tasks; dokimi-mine threads.json | dokimi-anchor | dokimi-addressed | dokimi-emit --out tasks | dokimi-check"
		plan  = "dokimi-mine --from bot open.json | dokimi-anchor | dokimi-addressed --push ..HEAD | dokimi-dedup --findings findings.json"
	)
	for _, c := range []struct {
		name, line string
		size       int
		shape      func(size int) wide
	}{
		{"threads", build, 1000, func(size int) wide { return wide{files: size / 10, perFile: 10} }},
		{"threads-in-one-file", build, 300, func(size int) wide { return wide{files: 1, perFile: size} }},
		{"renamed-files", build, 300, func(size int) wide { return wide{files: size, perFile: 1, renames: true} }},
		{"hunks-with-two-findings", plan, 600, func(size int) wide { return wide{files: 3, perFile: size / 3} }},
	} {
		for _, size := range []int{c.size, 10 * c.size} {
			b.Run(fmt.Sprintf("%s=%d", c.name, size), func(b *testing.B) {
				s := c.shape(size).make(b)
				for b.Loop() {
					s.run(c.line)
				}
			})
		}
	}
}
