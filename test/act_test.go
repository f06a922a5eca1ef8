package test

import (
	"encoding/pem"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"dokimi/internal/gittest"
)

// used is an action that a workflow takes from GitHub's own.
var used = regexp.MustCompile(`uses: (actions/[\w-]+)[\w/-]*@(\S+)`)

func TestEachActionThatWeUseIsPinned(t *testing.T) {
	for _, file := range []string{"action.yml", "docs/workflows/bot.yml", "docs/workflows/ai-review.yml"} {
		for _, use := range used.FindAllStringSubmatch(gittest.Read(t, "../"+file), -1) {
			if len(use[2]) != 40 {
				t.Errorf("%s: %s", file, use[0])
			}
		}
	}
}

// rerunOffline runs a test again where there is only loopback, since act looks for the
// network as it starts. It returns false in that second run.
func rerunOffline(t *testing.T) bool {
	t.Helper()
	if os.Getenv("DOKIMI_TEST_OFFLINE") != "" {
		if interfaces, err := net.Interfaces(); err != nil || len(interfaces) != 1 {
			t.Fatalf("the namespace has the interfaces %v: %v", interfaces, err)
		}
		return false
	}
	offline := []string{"--map-root-user", "--net", "sh", "-c", `ip link set lo up && exec "$@"`, "sh"}
	if out, err := exec.Command("unshare", append(offline, "true")...).CombinedOutput(); err != nil {
		t.Skipf("act needs a network namespace: %v %s", err, out)
	}
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	rerun := exec.Command("unshare", append(offline, self, "-test.v", "-test.run=^"+t.Name()+"$")...)
	rerun.Env = append(os.Environ(), "DOKIMI_TEST_OFFLINE=1")
	out, err := rerun.CombinedOutput()
	t.Logf("%s", out)
	if err != nil {
		t.Error(err)
	}
	return true
}

// runner is act, with a stand-in for an Enterprise Server.
type runner struct {
	*workflowRun
	// repositories tell act where each action is.
	repositories string
}

func newRunner(t *testing.T, workflows ...string) *runner {
	t.Helper()
	r := &runner{workflowRun: &workflowRun{bot: newBot(t)}}
	r.origin = &gitServer{dir: r.Dir}
	routes := http.NewServeMux()
	routes.Handle("/api/graphql", r.github)
	routes.Handle("/acme/shop/", r.origin)
	routes.Handle("/OWNER/", http.FileServer(http.Dir(r.files)))
	listener, err := net.Listen("tcp", "127.0.0.1:443")
	if err != nil {
		t.Fatal(err)
	}
	server := &httptest.Server{Listener: listener, Config: &http.Server{Handler: routes}}
	server.StartTLS()
	t.Cleanup(server.Close)
	certificate := filepath.Join(r.files, "certificate")
	gittest.Write(t, certificate, string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})))

	root, _ := filepath.Abs("..")
	r.env = []string{
		"FILES=" + r.files, "ROOT=" + root, "ACT_DISABLE_VERSION_CHECK=1", "GOPROXY=off",
		"SSL_CERT_FILE=" + certificate, "GIT_SSL_CAINFO=" + certificate, "CURL_CA_BUNDLE=" + certificate,
	}
	r.env = append(r.env, strings.Fields(r.run(`echo GOCACHE=$(go env GOCACHE) GOMODCACHE=$(go env GOMODCACHE)`))...)
	r.run(`mkdir "$FILES/dokimi" && cd "$ROOT" && cp -r action.yml action cmd internal go.* *.sh "$FILES/dokimi"`)
	r.repositories = ` --local-repository "OWNER/dokimi@main=$FILES/dokimi" --local-repository "OWNER/dokimi@v1.2.3=$FILES/dokimi"`
	for _, use := range used.FindAllStringSubmatch(gittest.Read(t, "../action.yml")+strings.Join(workflows, ""), -1) {
		clone := strings.NewReplacer("{owner}", "actions", "{name}", filepath.Base(use[1])).Replace(os.Getenv("DOKIMI_CLONES"))
		if dir := `"$FILES/` + use[2] + `"`; !strings.Contains(r.repositories, dir) {
			r.run(fmt.Sprintf(`mkdir %s && git -C %q archive %s | tar -x -C %[1]s`, dir, clone, use[2]))
			r.repositories += fmt.Sprintf(" --local-repository %s@%s=%s", use[1], use[2], dir)
		}
	}
	return r
}

// act runs a workflow on a new machine, which has only the cache of the earlier runs.
func (r *runner) act(workflow, name, ref, commit string, event object) (log string, passed bool) {
	event["repository"] = object{"default_branch": "main"}
	r.Git("update-ref", ref, commit)
	gittest.Write(r, filepath.Join(r.files, "event"), toJSON(r, event))
	gittest.Write(r, filepath.Join(r.files, "workflow.yml"), workflow)
	log, _, err := r.try(`rm -rf "$FILES/home"; mkdir "$FILES/home"; cd "$FILES/home"
		export HOME=$FILES/home PATH=$FILES/bin:$PATH; unset "${!XDG_@}"
		act ` + name + ` -W "$FILES/workflow.yml" -e "$FILES/event" -s GITHUB_TOKEN=` + token + ` --actor author \
		--env GITHUB_REPOSITORY=acme/shop --env GITHUB_REF=` + ref + ` --env SHA_REF=` + commit + ` \
		-P ubuntu-latest=-self-hosted --no-skip-checkout --action-offline-mode --github-instance 127.0.0.1 \
		--cache-server-addr 127.0.0.1 --cache-server-path "$FILES/cache" --artifact-server-addr 127.0.0.1 \
		--container-daemon-socket -` + r.repositories + ` 2>&1`)
	return log, err == nil
}

func (r *runner) pullRequest(workflow, project string) (log string, passed bool) {
	event := pullRequestEvent(project, r.main(), r.before, r.Head())
	r.before = r.Head()
	return r.act(workflow, "pull_request", "refs/pull/1/merge", trialMerge(r.Repo, r.main(), r.Head()), event)
}

// release publishes the commands of this test as v1.2.3.
func (r *runner) release() {
	r.run(`mkdir -p "$FILES"/OWNER/dokimi/releases/download/v1.2.3/dokimi && cd "$_/.."
		for name in bot record mine anchor addressed dedup post; do ln -s "$(command -v dokimi-$name)" dokimi/; done
		tar -czf dokimi_1.2.3_linux_` + runtime.GOARCH + `.tar.gz dokimi && sha256sum *.gz >dokimi_1.2.3_checksums.txt`)
}

func TestTheExampleWorkflowsRunUnderAct(t *testing.T) {
	for _, program := range []string{"act", "node", "ruff", "curl"} {
		if _, err := exec.LookPath(program); err != nil || os.Getenv("DOKIMI_CLONES") == "" {
			t.Skip("this needs act, node, ruff and curl, and clones of actions/checkout and actions/cache in DOKIMI_CLONES")
		}
	}
	if rerunOffline(t) {
		return
	}
	lint, review := gittest.Read(t, "../docs/workflows/bot.yml"), gittest.Read(t, "../docs/workflows/ai-review.yml")
	r := newRunner(t, lint, review)
	// These stand in for what would need the network. The model reports on the diff that it is handed.
	gittest.Write(t, filepath.Join(r.files, "bin", "pipx"), "#!/bin/sh\necho \"$PWD\" >>\"$FILES/runs\"; shift; exec \"$@\"\n")
	gittest.Write(t, filepath.Join(r.files, "bin", "npm"), "#!/bin/sh\n")
	gittest.Write(t, filepath.Join(r.files, "bin", "claude"), `#!/bin/sh
		grep -q '^+lock(table)' && echo '[{"file": "a.go", "line": 43, "severity": "major", "message": "Never unlocked."}]'`)
	r.run(`chmod +x "$FILES"/bin/*`)
	check := func(what, log string, isRight bool) {
		t.Helper()
		if !isRight {
			t.Fatalf("%s:\n%s", what, log)
		}
	}
	const annotation = "::error file=new.py,line=2,"
	r.OnMain(func() { r.Commit(gittest.Files{"old.py": "print(old)\n"}) })

	r.Commit(gittest.Files{"new.py": "a = 1\nprint(b)\n"})
	log, passed := r.pullRequest(lint, "other/shop")
	check("a fork", log, !passed && strings.Contains(log, annotation) && strings.Contains(log, "Build dokimi") && r.github.writes == 0)

	log, passed = r.pullRequest(lint, "acme/shop")
	check("a first push", log, !passed && len(r.github.threads) == 1 && !strings.Contains(log, "Build dokimi"))
	check("the base is checked once", log, r.run(`wc -l <"$FILES/runs"`) == "3\n")

	r.release()
	released := strings.Replace(lint, "dokimi@main", "dokimi@v1.2.3", 1)
	r.run(`echo >>"$FILES/dokimi/action/install.sh"`) // so that the cache is of another version
	log, passed = r.act(released, "merge_group", "refs/heads/queue", trialMerge(r.Repo, r.main(), r.Head()), mergeGroupEvent(r.main()))
	check("a merge queue", log, !passed && strings.Contains(log, annotation) && !strings.Contains(log, "Build dokimi"))

	r.Replace("new.py", "print(b)", "print(a)", "--amend")
	log, passed = r.pullRequest(released, "acme/shop")
	check("a force-pushed fix", log, passed)
	r.expect("new.py:2+x")

	log, passed = r.pullRequest(strings.Replace(review, "dokimi@main", "dokimi@v1.2.3", 1), "acme/shop")
	check("a model's review", log, passed)
	r.expect("new.py:2+x a.go:43")

	r.run(`echo >>"$FILES"/OWNER/dokimi/releases/download/v1.2.3/*.gz`)
	log, passed = r.pullRequest(released, "acme/shop")
	check("a damaged release", log, !passed && strings.Contains(log, "does not have the checksum"))
}

// With these options Claude Code runs no hook or server of the checkout, and reads nothing outside it.
func TestTheExampleReviewerIsConfined(t *testing.T) {
	workflow := gittest.Read(t, "../docs/workflows/ai-review.yml")
	for _, want := range []string{
		"persist-credentials: false", "--safe-mode --restricted --permission-mode dontAsk --tools Read,Grep,Glob\n", `--bare --tools ""`,
	} {
		if !strings.Contains(workflow, want) {
			t.Errorf("the workflow lacks %s", want)
		}
	}
}
