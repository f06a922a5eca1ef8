package test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"dokimi/internal/diff"
	"dokimi/internal/gittest"
	"dokimi/internal/record"
)

// generate makes a repository of squashed pull requests, and records them in
// threads.json as one slurped array. Each edits four places in one of 40 long
// files, gets a comment on each, and fixes two of them.
func generate(b *testing.B, prs int) shell {
	b.Helper()
	r, random := gittest.New(b, nil), rand.New(rand.NewPCG(1, 1))
	files, marks := make([]diff.Text, 40), 0
	var history strings.Builder
	commit := func(ref string, parent int, changed ...int) int {
		marks++
		fmt.Fprintf(&history, "commit %s\nmark :%d\ncommitter a <a@example.invalid> %d +0000\ndata 0\n",
			ref, marks, 1e9+3600*marks)
		if parent > 0 {
			fmt.Fprintf(&history, "from :%d\n", parent)
		}
		for _, file := range changed {
			fmt.Fprintf(&history, "M 100644 inline src/f%d.py\ndata %d\n%s\n",
				file, len(files[file].String()), files[file])
		}
		return marks
	}
	var all []int
	for i := range files {
		files[i], all = diff.Split(gittest.Numbered(1e6*(i+1), 1e6*(i+1)+2000)), append(all, i)
	}
	tip := commit("refs/heads/trunk", 0, all...)
	var recorded []object
	for number := 1; number <= prs; number++ {
		file, ref := random.IntN(len(files)), fmt.Sprintf("refs/pull/%d/head", number)
		var threads []object
		for i := range 4 {
			line := 500*i + 1 + random.IntN(400)
			files[file][line-1] = fmt.Sprintf("price_%d = float(text)\n", number)
			threads = append(threads, object{
				"path": fmt.Sprintf("src/f%d.py", file), "originalLine": line,
				"originalCommit": object{"oid": fmt.Sprintf("<%d>", marks+1)},
				"comments": object{
					"nodes": []object{
						{"author": object{"login": "reviewer"}, "body": "Please use `Decimal`.", "createdAt": "2001-01-01T00:00:00Z"},
					},
				},
			})
		}
		base, head := tip, commit(ref, tip, file)
		for _, thread := range threads[:2] {
			files[file][thread["originalLine"].(int)-1] = fmt.Sprintf("price_%d = Decimal(text)\n", number)
			head = commit(ref, head, file)
		}
		tip = commit("refs/heads/trunk", tip, file)
		recorded = append(recorded, object{
			"number": number, "author": object{"login": "author"}, "reviewThreads": object{"nodes": threads},
			"baseRefOid": fmt.Sprintf("<%d>", base), "headRefOid": fmt.Sprintf("<%d>", head),
			"mergeCommit": object{"oid": fmt.Sprintf("<%d>", tip)},
		})
	}
	load := r.Command("fast-import", "--quiet", "--export-marks=marks")
	load.Stdin = strings.NewReader(history.String())
	if out, err := load.CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, out)
	}
	var shas []string
	for mark := range slices.Chunk(strings.Fields(r.Read("marks")), 2) {
		shas = append(shas, `\u003c`+mark[0][1:]+`\u003e`, mark[1])
	}
	gittest.Write(b, filepath.Join(r.Dir, "threads.json"), strings.NewReplacer(shas...).Replace(toJSON(b, recorded)))
	return shell{TB: b, dir: r.Dir}
}

var highWater = regexp.MustCompile(`VmHWM:\s*(\d+)`)

// peakMB runs one command and returns its own peak memory, which only Linux tells.
func peakMB(s shell, line string) (peak float64) {
	cmd := s.command("exec " + line)
	if err := cmd.Start(); err != nil {
		s.Fatal(err)
	}
	ended := make(chan error)
	go func() { ended <- cmd.Wait() }()
	for {
		select {
		case err := <-ended:
			if err != nil {
				s.Fatalf("%s: %v", line, err)
			}
			return peak
		case <-time.After(5 * time.Millisecond):
			status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", cmd.Process.Pid))
			if match := highWater.FindSubmatch(status); match != nil {
				kilobytes, _ := strconv.Atoi(string(match[1]))
				peak = float64(kilobytes) / 1000
			}
		}
	}
}

// BenchmarkStages runs each stage alone, on the output of the one before.
func BenchmarkStages(b *testing.B) {
	for _, prs := range []int{300, 3000} {
		s := generate(b, prs)
		for _, stage := range []string{
			"mine threads.json >1", "anchor 1 >2", "addressed 2 >3", "emit --out tasks 3 >4", "check 4 >5",
		} {
			b.Run(fmt.Sprintf("prs=%d/%s", prs, strings.Fields(stage)[0]), func(b *testing.B) {
				s.TB = b
				for b.Loop() {
					b.ReportMetric(peakMB(s, "dokimi-"+stage), "peak-MB")
				}
			})
		}
		if fixed := strings.Count(gittest.Read(b, filepath.Join(s.dir, "3")), `"outcome":"fixed"`); fixed != 2*prs {
			b.Errorf("%d threads are fixed, want %d", fixed, 2*prs)
		}
	}
}

// BenchmarkPush plans a push with 100 open comments and 100 findings, beside one git command.
func BenchmarkPush(b *testing.B) {
	files := func(code string) gittest.Files {
		made := gittest.Files{}
		for file := range 20 {
			made[fmt.Sprint("f", file)] = strings.ReplaceAll(gittest.Numbered(1, 500), "50)\n", "50)\n"+code)
		}
		return made
	}
	p := gittest.New(b, files("")).OpenPR(files("old()\n"))
	var (
		threads  []object
		findings []record.Finding
	)
	for n := range 100 {
		path, line := fmt.Sprint("f", n/5), 51+101*(n%5)
		findings = append(findings, finding(path, line+20*(n%2), "Something else."))
		threads = append(threads, object{
			"id": fmt.Sprint("T", n), "path": path, "originalLine": line, "originalCommit": object{"oid": p.Head()},
			"comments": object{"nodes": []object{
				{"author": object{"login": "acme[bot]"}, "body": "```suggestion\nnew()\n```", "createdAt": ""},
			}},
		})
	}
	p.Commit(files("new()\n"))
	gittest.Write(b, filepath.Join(p.Dir, "findings.json"), toJSON(b, findings))
	gittest.Write(b, filepath.Join(p.Dir, "pr.json"), toJSON(b, object{
		"number": 1, "state": "OPEN", "author": nil, "baseRefOid": p.Ref.Base,
		"headRefOid": p.Head(), "mergeCommit": nil, "reviewThreads": object{"nodes": threads},
	}))
	for _, c := range [][2]string{
		{"plan", `dokimi-mine --from 'acme[bot]' pr.json | dokimi-anchor | dokimi-addressed --push HEAD~..HEAD | dokimi-dedup --findings findings.json`},
		{"git-diff", "git diff main...HEAD"},
	} {
		b.Run(c[0], func(b *testing.B) {
			for b.Loop() {
				shell{TB: b, dir: p.Dir}.run(c[1])
			}
		})
	}
}
