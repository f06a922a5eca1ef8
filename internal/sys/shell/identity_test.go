package shell

import (
	"path/filepath"
	"testing"

	"dokimi/internal/gittest"
)

func TestIdentityFollowsScriptsAndNotLogs(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("HOME", dir)
	t.Chdir(dir)
	for line, follows := range map[string]bool{
		"sh " + dir + "/r.sh": true, `"$HOME"/r.sh -x`: true, "~/r.sh": true, "sh -c '" + dir + "/r.sh -x'": true,
		"wc r.sh": false, "echo >>" + dir + "/r.sh": false, "tool " + dir + "/calls.log": false,
	} {
		var identities [2]string
		for i, content := range []string{"old", "new"} {
			gittest.Write(t, "r.sh", content)
			gittest.Write(t, "calls.log", content)
			identities[i] = Identity(line, filepath.IsAbs)
		}
		if changed := identities[0] != identities[1]; changed != follows {
			t.Errorf("%s: the identity changed: %t", line, changed)
		}
	}
}
