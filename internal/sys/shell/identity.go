package shell

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	// word is a word of a command line, with the > that makes it an output.
	word    = regexp.MustCompile(`(>\s*)?((?:"[^"]*"|'[^']*'|\\ |[^\s;|&<>()"'])+)`)
	unquote = strings.NewReplacer(`"`, "", `'`, "", `\ `, " ")
	scripts = []string{".sh", ".bash", ".py", ".js", ".mjs", ".ts", ".rb", ".pl", ".awk", ".jq", ".go", ".ps1"}
)

// Identity changes when a command line does, or a program or script that it
// names by a path for which counts holds. Other files are left out, since a
// command may write to them.
func Identity(line string, counts func(path string) bool) string {
	hash := sha256.New()
	hash.Write([]byte(strconv.Quote(line)))
	for _, path := range paths(line) {
		if counts(path) && isProgram(path) {
			content, _ := os.ReadFile(path) // what cannot be read cannot be compared
			fmt.Fprintf(hash, " %x", sha256.Sum256(content))
		}
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
}

// paths returns what in a command line could name an input file.
func paths(line string) []string {
	var found []string
	for _, match := range word.FindAllStringSubmatch(line, -1) {
		if match[1] != "" {
			continue
		}
		path := unquote.Replace(match[2])
		if strings.HasPrefix(path, "~/") {
			path = "$HOME" + path[1:]
		}
		found = append(found, os.ExpandEnv(path))
		// What is in quotes may be a command line itself.
		if quoted := match[2]; len(quoted) > 2 && (quoted[0] == '"' || quoted[0] == '\'') {
			found = append(found, paths(quoted[1:len(quoted)-1])...)
		}
	}
	return found
}

func isProgram(path string) bool {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return false
	}
	return info.Mode()&0o111 != 0 || slices.Contains(scripts, filepath.Ext(path))
}

var assignment = regexp.MustCompile(`^\w+=`)

// Program is the name of the program that a command line starts, without its folder or any argument.
func Program(line string) string {
	for _, written := range word.FindAllString(line, -1) {
		if !assignment.MatchString(written) {
			return filepath.Base(unquote.Replace(written))
		}
	}
	return "reviewer"
}
