package git

import (
	"io"
	"syscall"

	"golang.org/x/sys/unix"
)

// widen lets a large file pass through a pipe in one piece. It only saves time.
func widen(pipe io.Reader) {
	if file, ok := pipe.(syscall.Conn); ok {
		if raw, err := file.SyscallConn(); err == nil {
			_ = raw.Control(func(fd uintptr) { _, _ = unix.FcntlInt(fd, unix.F_SETPIPE_SZ, 1<<20) })
		}
	}
}
