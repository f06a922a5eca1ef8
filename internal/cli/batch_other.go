//go:build !linux

package cli

// ScheduleAsBatch does something only on Linux.
func ScheduleAsBatch() {}
