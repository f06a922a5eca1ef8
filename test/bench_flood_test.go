package test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"dokimi/internal/gittest"
)

// BenchmarkFlood plans a push with 5,000 findings in 100 changed files, of which a
// tenth are on added lines: as rdjson, and as ruff's JSON, which a jq program reads.
// reviewdog filters the same findings by the same diff.
func BenchmarkFlood(b *testing.B) {
	files := func(added string) gittest.Files {
		made := gittest.Files{}
		for file := range 100 {
			made[fmt.Sprintf("src/f%d.py", file)] = strings.ReplaceAll(gittest.Numbered(1, 500), "50)\n", "50)\n"+added)
		}
		return made
	}
	p := gittest.New(b, files("")).OpenPR(files("added()\n"))
	var findings, ofRuff strings.Builder
	for n := range 5000 {
		line := 51 + 101*(n%5) + n%50/5
		fmt.Fprintf(&findings, `{"message": "The name v%d is not used", "severity": "WARNING", "code": {"value": "W%d"}, `+
			`"location": {"path": "src/f%d.py", "range": {"start": {"line": %d}}}}`+"\n", n, n%7, n/50, line)
		fmt.Fprintf(&ofRuff, `{"cell": null, "code": "W%d", "filename": "src/f%d.py", "fix": null, "location": {"column": 1, "row": %d}, `+
			`"end_location": {"column": 2, "row": %[3]d}, "message": "The name v%d is not used", "noqa_row": %[3]d, `+
			`"url": "https://example.invalid"}`+"\n", n%7, n/50, line, n)
	}
	gittest.Write(b, filepath.Join(p.Dir, "jq"), ofRuff.String())
	gittest.Write(b, filepath.Join(p.Dir, "rdjson"), findings.String())
	gittest.Write(b, filepath.Join(p.Dir, "pr.json"), toJSON(b, object{
		"number": 1, "state": "OPEN", "author": nil,
		"baseRefOid": p.Ref.Base, "headRefOid": p.Head(), "mergeCommit": nil,
		"reviewThreads": object{"nodes": []object{}},
	}))
	sh := shell{TB: b, dir: p.Dir, env: []string{"PATH=" + withBuiltCommands(b)}}
	for _, format := range []string{"rdjson", "jq"} {
		b.Run(format, func(b *testing.B) {
			var cpu time.Duration
			for b.Loop() {
				pipe := sh.command(`dokimi-mine --from 'acme[bot]' pr.json | dokimi-anchor | dokimi-addressed --push HEAD~..HEAD |
					dokimi-dedup --findings ` + format + ` --name lint --exhaustive --only added >plan`)
				if out, err := pipe.CombinedOutput(); err != nil {
					b.Fatalf("%v\n%s", err, out)
				}
				cpu += pipe.ProcessState.UserTime() + pipe.ProcessState.SystemTime()
			}
			b.ReportMetric(float64(cpu.Milliseconds())/float64(b.N), "cpu-ms/op")
		})
	}
	b.Run("reviewdog", func(b *testing.B) {
		if _, err := exec.LookPath("reviewdog"); err != nil {
			b.Skip("reviewdog is not on the PATH")
		}
		for b.Loop() {
			sh.run(`reviewdog -f=rdjsonl -reporter=rdjsonl -diff 'git diff main...HEAD' <rdjson >plan`)
		}
	})
}

// withBuiltCommands returns a PATH on which each command is its own program, and starts as quickly as a user's.
func withBuiltCommands(b *testing.B) string {
	bin := b.TempDir()
	shell{TB: b, dir: ".."}.run("go build -o " + bin + "/ ./cmd/...")
	return bin + string(filepath.ListSeparator) + os.Getenv("PATH")
}
