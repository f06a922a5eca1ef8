package cli

import (
	"os"
	"strconv"

	"golang.org/x/sys/unix"
)

// ScheduleAsBatch keeps a thread that wakes up from interrupting one that runs,
// with no change to its share of the processors. The stages and git wake each
// other all the time. It only saves time, and so may fail. Child processes
// inherit it, so a command that runs a judge or a reviewer must not call it.
func ScheduleAsBatch() {
	threads, _ := os.ReadDir("/proc/self/task") // later ones inherit the policy
	for _, thread := range threads {
		id, _ := strconv.Atoi(thread.Name())
		if attr, err := unix.SchedGetAttr(id, 0); err == nil && attr.Policy == unix.SCHED_NORMAL {
			attr.Policy = unix.SCHED_BATCH
			_ = unix.SchedSetAttr(id, attr, 0)
		}
	}
}
