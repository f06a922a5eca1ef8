package shell

import (
	"strings"
	"testing"
)

func TestOnlyFailuresThatAreAlikeAndInARowStopTheCalls(t *testing.T) {
	for failures, stops := range map[string]bool{
		"a,a,a,a": false, "a,a,a,a,a": true, "a,a,a,a,,a": false, "a,a,a,b,a,a": false, "b,a,a,a,a,a": true,
		"busy req_1,busy req_2a,busy req_3,busy req_4,busy req_5": true,
	} {
		var meter Meter
		for failure := range strings.SplitSeq(failures, ",") {
			meter.Note("one", failure)
			meter.Note("another", "")
		}
		if got := meter.Refusal(); (got != nil) != stops {
			t.Errorf("after %q: %v", failures, got)
		}
	}
}

func TestWhatIsMasked(t *testing.T) {
	t.Setenv("ACME_API_KEY", "abc123def456")
	t.Setenv("POSTGRES_PASSWORD", "postgres")
	t.Setenv("MAX_TOKENS", "10000000")
	t.Setenv("KEY_FILE", "/etc/acme/key.pem")
	mask := Masker(`curl -H "Authorization: Bearer t0ken-0n-line" --api-key=0pti0n-value`)
	for said, want := range map[string]string{
		"bad key abc123def456.":                      "bad key ***.",
		"t0ken-0n-line or 0pti0n-value":              "*** or ***",
		"read sk-ant-api03-AbCdEfGh from a file":     "read *** from a file",
		"postgres/a.py:10000000 /etc/acme/key.pem":   "",
		"task-1234567890123456 and sk-learn-helpers": "",
	} {
		if got := mask(said); got != want && (want != "" || got != said) {
			t.Errorf("%q becomes %q", said, got)
		}
	}
}
