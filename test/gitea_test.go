package test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"dokimi/internal/gittest"
)

const giteaPassword = "not-a-secret-1"

// giteaServer is a real Gitea on loopback, with the accounts author and acme.
type giteaServer struct {
	url      string
	tokens   map[string]string
	projects atomic.Int32
}

const giteaConfig = `RUN_MODE = prod
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = %d
ROOT_URL = %s
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 60000
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2_v1
[cron.update_checker]
ENABLED = false
[actions]
ENABLED = false
[log]
LEVEL = Warn
`

func startGitea(t *testing.T) *giteaServer {
	t.Helper()
	program, err := exec.LookPath("gitea")
	if err != nil {
		t.Skip("put gitea on the PATH to run the stories against a real server")
	}
	free, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	g := &giteaServer{url: "http://" + free.Addr().String(), tokens: map[string]string{}}
	home, err := os.MkdirTemp("", "dokimi-gitea-") // t.TempDir is closed to other users
	must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(home) })
	config := filepath.Join(home, "app.ini")
	gittest.Write(t, config, fmt.Sprintf(giteaConfig, free.Addr().(*net.TCPAddr).Port, g.url))
	start := []string{program, "--work-path", home, "--config", config}
	if os.Geteuid() == 0 { // as which Gitea does not run
		must(t, exec.Command("chown", "-R", "nobody", home).Run())
		start = append([]string{"setpriv", "--reuid=nobody", "--regid=65534", "--clear-groups"}, start...)
	}
	gitea := func(args string) *exec.Cmd {
		cmd := exec.Command(start[0], slices.Concat(start[1:], strings.Fields(args))...)
		cmd.Dir, cmd.Env = home, []string{"HOME=" + home, "PATH=" + os.Getenv("PATH")}
		return cmd
	}
	for _, args := range []string{"migrate", "admin user create --admin --must-change-password=false --username author --email author@example.invalid --password " + giteaPassword} {
		if out, err := gitea(args).CombinedOutput(); err != nil {
			t.Fatalf("gitea %s: %v\n%s", args, err, out)
		}
	}
	must(t, free.Close())
	server := gitea("web")
	must(t, server.Start())
	t.Cleanup(func() {
		_ = server.Process.Kill()
		_ = server.Wait()
	})
	eventually(t, "Gitea starts", func() bool { return g.call("", "GET", "/version", nil).Get("version").Exists() })
	g.call("author", "POST", "/admin/users", object{
		"username": "acme", "email": "acme@example.invalid", "password": giteaPassword, "must_change_password": false,
	})
	for _, login := range []string{"author", "acme"} {
		scopes := []string{"write:repository", "write:issue", "read:user"}
		g.tokens[login] = g.call(login, "POST", "/users/"+login+"/tokens", object{"name": "test", "scopes": scopes}).Get("sha1").Str
	}
	return g
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// eventually waits for what Gitea does in the background.
func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(5 * time.Minute); !holds(); time.Sleep(200 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting until " + what)
		}
	}
}

// call returns the API's answer to an account, or nothing.
func (g *giteaServer) call(login, method, path string, value any) gjson.Result {
	body, _ := json.Marshal(value)
	request, _ := http.NewRequest(method, g.url+"/api/v1"+path, bytes.NewReader(body))
	request.Header.Set("Content-Type", "application/json")
	if login != "" {
		request.SetBasicAuth(login, giteaPassword)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return gjson.Result{}
	}
	defer response.Body.Close()
	body, _ = io.ReadAll(response.Body)
	return gjson.ParseBytes(body)
}
