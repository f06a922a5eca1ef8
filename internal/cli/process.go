package cli

import (
	"os"
	"runtime/debug"
)

// tuneProcess sets the process up for throughput.
func tuneProcess() {
	scheduleAsBatch()
	// The stages hold little and allocate much, so spend memory, up to a
	// bound, to collect garbage less often.
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		debug.SetGCPercent(200)
		debug.SetMemoryLimit(200 << 20)
	}
}
