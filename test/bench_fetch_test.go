package test

import (
	"fmt"
	"math/rand/v2"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"dokimi/internal/gittest"
)

// longHistory is a repository of 400 files, in which each of 5,000 commits rewrites 20 lines.
func longHistory(b *testing.B) string {
	b.Helper()
	r := gittest.New(b, nil)
	random := rand.New(rand.NewPCG(1, 1))
	files := make([][100]uint64, 400)
	var history strings.Builder
	for n := range 5000 {
		fmt.Fprintf(&history, "commit refs/heads/main\ncommitter a <a@example.invalid> %d +0000\ndata 0\n", 1_000_000_000+n*1000)
		file := n % len(files)
		for line := range files[file] {
			if n < len(files) || random.IntN(5) == 0 {
				files[file][line] = random.Uint64()
			}
		}
		content := strings.ReplaceAll(fmt.Sprintln(files[file]), " ", "\n")
		fmt.Fprintf(&history, "M 644 inline %d/%d.txt\ndata %d\n%s\n", file/20, file, len(content), content)
	}
	load := r.Command("fast-import", "--force")
	load.Stdin = strings.NewReader(history.String())
	if out, err := load.CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, out)
	}
	r.Git("repack", "-adf")
	return r.Dir
}

// BenchmarkFetch counts the bytes that a server sends for a force-push to a pull request of three
// commits, which is some commits behind its base. DOKIMI_BENCH_CLONE names a real repository to use.
func BenchmarkFetch(b *testing.B) {
	source := os.Getenv("DOKIMI_BENCH_CLONE")
	if source == "" {
		source = longHistory(b)
	}
	r := gittest.New(b, nil)
	r.Dir, r.Now = b.TempDir(), time.Now()
	r.Git("clone", "--shared", "--single-branch", "--no-tags", source, ".")
	base, origin := r.Head(), &gitServer{dir: r.Dir}
	server := httptest.NewServer(origin)
	defer server.Close()
	authorized := "git -c 'http.extraHeader=Authorization: Basic " + gitToken + "' "
	sent := func(s shell, line string) float64 {
		origin.sent.Store(0)
		s.run(line)
		return float64(origin.sent.Load())
	}
	full := sent(shell{TB: b, dir: b.TempDir()}, authorized+"clone --bare "+server.URL+"/acme/shop .")
	for _, behind := range []int{0, 20, 100} {
		b.Run(fmt.Sprint(behind, " behind"), func(b *testing.B) {
			r.Git("switch", "--detach", fmt.Sprint(base, "~", behind))
			r.Commit(gittest.Files{"new.txt": "one\n"})
			r.Commit(gittest.Files{"new.txt": "two\n"})
			before := r.Commit(gittest.Files{"new.txt": "three\n"})
			head := r.Commit(gittest.Files{"new.txt": "four\n"}, "--amend")
			merge := trialMerge(r, base, head)
			for b.Loop() {
				s := shell{TB: b, dir: b.TempDir(), env: []string{"GH_TOKEN=" + token}}
				checkout := sent(s, "git init -q && git remote add origin "+server.URL+"/acme/shop && "+
					authorized+"fetch -q --depth 1 origin "+merge+":refs/remotes/pull/1/merge && git checkout -q "+merge)
				gittest.Write(b, filepath.Join(s.dir, "pr"), toJSON(b, object{"type": "pr", "number": 1, "state": "OPEN", "base": base, "head": head}))
				fetched := sent(s, fmt.Sprintf(`dokimi-anchor --forge github --fetch --fetch-also %s --fetch-also HEAD pr
					git merge-base %[1]s HEAD^ && git merge-base HEAD^2 HEAD^`, before))
				b.ReportMetric(full/1e6, "MB/clone")
				b.ReportMetric(checkout/1e6, "MB/checkout")
				b.ReportMetric(fetched/1e6, "MB/push")
				if fetched > full/10 {
					b.Errorf("the push fetches %.0f bytes, and a clone %.0f", fetched, full)
				}
			}
		})
	}
}
