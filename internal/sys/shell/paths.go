package shell

import (
	"os"
	"path/filepath"
	"strings"
)

// WithAbsolutePaths returns a command line that finds its files from any folder:
// each word that is the relative path of a file here becomes its absolute path.
func WithAbsolutePaths(line string) string {
	return word.ReplaceAllStringFunc(line, func(written string) string {
		path := unquote.Replace(written)
		// A bare name is a program on the PATH, which no file of a checkout may stand in for.
		looksLikePath := strings.ContainsAny(path, "/.") && !filepath.IsAbs(path)
		if info, err := os.Stat(path); !looksLikePath || err != nil || info.IsDir() {
			return written
		}
		absolute, err := filepath.Abs(path)
		if err != nil {
			return written
		}
		return quote(absolute)
	})
}
