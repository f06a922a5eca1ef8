package judge

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"dokimi/internal/sys/disk"
)

// cacheFile is where the answer to a prompt is kept. A change to its name would
// make users pay for their answers again.
func (j *Judge) cacheFile(prompt string) string {
	parts := []string{strconv.Quote(j.identity), strconv.Quote(j.URL), strconv.Quote(j.Model), strconv.Quote(prompt)}
	sum := sha256.Sum256([]byte(strings.Join(parts, " ")))
	return filepath.Join(j.CacheDir, hex.EncodeToString(sum[:1]), hex.EncodeToString(sum[1:])+".json")
}

// readCache returns the stored answer, which does not exist if there is none.
func (j *Judge) readCache(prompt string) gjson.Result {
	if j.CacheDir == "" {
		return gjson.Result{}
	}
	stored, err := os.ReadFile(j.cacheFile(prompt))
	if err != nil || !json.Valid(stored) {
		return gjson.Result{}
	}
	return gjson.ParseBytes(stored)
}

// writeCache stores an answer. A failure costs no answer, and shows in the summary.
func (j *Judge) writeCache(prompt string, answer gjson.Result) {
	if j.CacheDir == "" {
		return
	}
	if err := disk.WriteFile(j.cacheFile(prompt), []byte(answer.Raw)); err != nil {
		j.firstFailure.CompareAndSwap(nil, &err)
	}
}
