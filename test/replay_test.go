package test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"dokimi/internal/gittest"
)

const buildTasks = "dokimi-mine ../threads.json | dokimi-anchor | dokimi-addressed | dokimi-emit --out ../tasks"

// TestAwkwardTrees takes one pull request with every kind of file from its threads to a workspace.
func TestAwkwardTrees(t *testing.T) {
	names := []string{
		"café/x.go", "my dir/a b.go", `q"x.go`, "-rf", ":(glob)*", "日本語.txt", "tab\there", "dos.txt", "latin1.txt",
	}
	for _, format := range []string{"sha1", "sha256"} {
		t.Run(format, func(t *testing.T) {
			t.Parallel()
			outside := t.TempDir()
			r := gittest.New(t, gittest.Files{
				"old.go": gittest.Numbered(1, 30), "dos.txt": "a\r\n",
				"AGENTS.md": "Old.\n", "lost.bin": "lost", ".agent-eval/gold": "secret",
				".gitattributes": "*.txt export-ignore ident\n", ".github/instructions/a.md": "Guide.\n",
			}, "--object-format="+format)
			guided := r.Head()
			s := shell{TB: t, dir: r.Dir}
			s.run(fmt.Sprintf("rm -r .github && ln -s %q .github", outside))
			r.Commit(nil)
			files := gittest.Files{
				"old.go": gittest.Gone, "new.go": gittest.Numbered(1, 31),
				"logo.png": "\x00\x01", "AGENTS.md": "New.\n", "empty": "",
			}
			for _, name := range names {
				files[name] = "From 0000 Mon Sep 17 00:00:00 2001\n---\nmark\nno newline"
			}
			files["dos.txt"], files["latin1.txt"] = "a\r\nmark\r\n", "mark caf\xe9\n"
			p := r.OpenPR(files)
			s.run("chmod +x new.go && ln -s new.go link && mkdir sub")
			r.Git("update-index", "--add", "--cacheinfo", "160000,"+guided+",sub")
			reviewed := r.Commit(nil)
			for _, name := range names {
				p.Comment(name, "mark", "Why?")
			}
			p.Ref.Title = "x\n---\ndiff --git a/evil b/evil"
			p.Squash()
			var records strings.Builder
			for _, thread := range p.Threads() {
				records.WriteString(toJSON(t, thread.Mined) + "\n")
			}
			s.env = []string{"OUT=" + t.TempDir(), "RECORDS=" + records.String()}
			const emitInto = `dokimi-anchor <<<"$RECORDS" | dokimi-addressed | dokimi-emit --out `
			r.Git("config", "core.quotePath", "true")
			s.run(emitInto + `"$OUT/tasks"`)

			// How the user's git prints such names changes nothing.
			r.Git("config", "core.quotePath", "false")
			s.run(emitInto + `"$OUT/unquoted"`)
			s.run(`diff -r "$OUT/tasks" "$OUT/unquoted" >&2`)

			// Real git am rebuilds the reviewed tree, less the guidance.
			r.Git("switch", "--detach", string(p.Ref.Base))
			r.Git("am", strings.TrimSpace(s.run(`ls "$OUT"/tasks/*/change.patch`)))
			if differing := r.Git("diff", "--name-only", "HEAD", reviewed); differing != "AGENTS.md" {
				t.Errorf("after git am these differ: %q", differing)
			}
			if gold := s.run(`cat "$OUT"/tasks/*/gold.json`); gjson.Get(gold, "#").Int() != int64(len(names)) {
				t.Errorf("the gold is %s", gold)
			}
			r.Lose("HEAD:lost.bin")
			if check := s.run(`dokimi-check "$OUT/tasks"`); !strings.Contains(check, "lost.bin") {
				t.Errorf("no warning of the missing file: %s", check)
			}
			answer := s.run(`dokimi-run --arm guidance:rev:` + guided + ` --out "$OUT/runs" "$OUT/tasks" --jq .answer \
				--reviewer 'git status --porcelain; cat dos.txt AGENTS.md .github/*/a.md; ls -d .agent-eval lost.bin link; true'`)
			if want := `"a\r\nmark\r\nOld.\nGuide.\nlink\n"` + "\n"; answer != want {
				t.Errorf("the reviewer saw %s, want %s", answer, want)
			}
			if written, _ := os.ReadDir(outside); len(written) > 0 {
				t.Errorf("an arm wrote through a symlink: %v", written)
			}
		})
	}
}

func TestKilledAndConcurrentEmitsEndAsACleanRun(t *testing.T) {
	t.Parallel()
	s := inDemo(t)
	s.env = []string{"TMPDIR=" + t.TempDir()}
	s.run(buildTasks + ` && sed -i.old s/unknown/bug/ ../tasks/*/gold.json && ` + buildTasks + ` && cp -R ../tasks ../clean`)
	s.run(`dokimi-mine ../threads.json | dokimi-anchor | dokimi-addressed >../verdicts`)
	for delay := range 15 {
		cmd := s.command(fmt.Sprintf("exec dokimi-emit --window %d --out ../tasks ../verdicts", 6+delay))
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		time.Sleep(time.Duration(delay) * 5 * time.Millisecond)
		_ = cmd.Process.Kill() // it may have ended
		_ = cmd.Wait()
	}
	// A limit on file size stands in for a full disk.
	if _, _, err := s.try(`trap "" XFSZ; ulimit -f 1; dokimi-emit --window 99 --out ../tasks ../verdicts`); err == nil {
		t.Error("a failed write is no failure")
	}
	s.run(`dokimi-emit --out ../tasks ../verdicts & dokimi-emit --out ../tasks ../verdicts; wait $!; diff -r ../clean ../tasks`)
}

func TestInterruptedRunResumes(t *testing.T) {
	for _, signal := range []string{"INT", "KILL"} {
		t.Run(signal, func(t *testing.T) {
			t.Parallel()
			s := inDemo(t)
			calls := filepath.Join(t.TempDir(), "calls")
			s.env = []string{"CALLS=" + calls, "TMPDIR=" + t.TempDir()}
			s.run(buildTasks)
			run := `dokimi-run --jobs 1 --out ../runs ../tasks --reviewer '
				echo >>"$CALLS"; if [ $(wc -l <"$CALLS") = 3 ]; then kill -` + signal + ` $PPID; sleep 5; fi; echo []'`
			if _, _, err := s.try(run); err == nil {
				t.Error("an interrupted run succeeded")
			}
			if answers := s.run(run); strings.Count(answers, `"answer":"[]\n"`) != 4 || len(gittest.Read(t, calls)) != 5 {
				t.Errorf("after %d calls, want 5, the answers are\n%s", len(gittest.Read(t, calls)), answers)
			}
		})
	}
}

func TestJudgeServer(t *testing.T) {
	t.Parallel()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		switch prompt := gjson.GetBytes(body, "messages.0.content").Str; {
		case r.URL.Path != "/v1/chat/completions" || gjson.GetBytes(body, "model").Str != "small" || r.Header.Get("Authorization") != "Bearer secret":
			t.Errorf("unexpected request to %s: %s", r.URL, body)
		case strings.Contains(prompt, "Five minutes"):
			http.Error(w, "the key secret is overloaded", http.StatusServiceUnavailable)
		case strings.Contains(prompt, "Floats"):
			<-r.Context().Done()
		default:
			fmt.Fprint(w, `{"choices": [{"message": {"content": "{\"outcome\": \"declined\"}"}}]}`)
		}
	}))
	defer server.Close()
	s := inDemo(t)
	s.env = []string{"DOKIMI_JUDGE_KEY=secret"}
	got := s.run(`dokimi-mine ../threads.json | dokimi-anchor | dokimi-addressed --rule window --judge-cache '' --judge-timeout 2s \
		--judge-model small --judge-url ` + server.URL + ` --where .judge --jq '[.outcome, .judge.error]'`)
	if strings.Count(got, `["declined",null]`) != 3 || !strings.Contains(got, "the key *** is overloaded") || !strings.Contains(got, "timed out") {
		t.Errorf("got\n%s", got)
	}
}
