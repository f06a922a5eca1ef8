//go:build !linux

package git

import "io"

func tunePipe(io.Reader) {}
