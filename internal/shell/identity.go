package shell

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var (
	// word is a word of a command line, with the > that makes it an output.
	word    = regexp.MustCompile(`(>\s*)?("[^"]*"|'[^']*'|[^\s;|&<>()"']+)`)
	scripts = []string{".sh", ".bash", ".py", ".js", ".mjs", ".ts", ".rb", ".pl", ".awk", ".jq", ".go", ".ps1"}
)

// Identity changes when a command line does, or a program or script that it
// names by path. Other files are left out, since a command may write to them.
func Identity(line string) string {
	hash := sha256.New()
	fmt.Fprintf(hash, "%q", line)
	for _, match := range word.FindAllStringSubmatch(line, -1) {
		path := strings.Trim(match[2], `"'`)
		info, err := os.Stat(path)
		if err != nil || match[1] != "" || !info.Mode().IsRegular() {
			continue
		}
		if info.Mode()&0o111 != 0 || slices.Contains(scripts, filepath.Ext(path)) {
			content, _ := os.ReadFile(path) // what cannot be read cannot be compared
			fmt.Fprintf(hash, " %x", sha256.Sum256(content))
		}
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
}
