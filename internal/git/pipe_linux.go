package git

import (
	"io"
	"os"

	"golang.org/x/sys/unix"
)

// tunePipe makes reads from git block, which wakes the reader sooner than the
// poller does, and lets a large file pass in one piece. Both only save time.
func tunePipe(pipe io.Reader) {
	if file, ok := pipe.(*os.File); ok {
		_ = unix.SetNonblock(int(file.Fd()), false)
		_, _ = unix.FcntlInt(file.Fd(), unix.F_SETPIPE_SZ, 1<<20)
	}
}
