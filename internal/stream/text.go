package stream

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"fmt"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const bufferSize = 64 << 10

// Text returns the content of r as UTF-8, undoing gzip and the UTF-16 that
// PowerShell writes, which a byte order mark announces.
func Text(r io.Reader) (*bufio.Reader, error) {
	in := bufio.NewReaderSize(r, bufferSize)
	// A read error comes back on the first real read.
	if head, _ := in.Peek(2); bytes.Equal(head, []byte{0x1f, 0x8b}) {
		unzipped, err := gzip.NewReader(in)
		if err != nil {
			return nil, fmt.Errorf("broken gzip data: %w", err)
		}
		in = bufio.NewReaderSize(unzipped, bufferSize)
	}
	decoded := transform.NewReader(in, unicode.BOMOverride(transform.Nop))
	return bufio.NewReaderSize(decoded, bufferSize), nil
}

// ReadText is Text for a whole input of at most limit bytes.
func ReadText(r io.Reader, limit int) ([]byte, error) {
	in, err := Text(r)
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(io.LimitReader(in, int64(limit)+1))
	if err == nil && len(data) > limit {
		err = TooLarge(limit)
	}
	return data, err
}

const byteOrderMark = "\xef\xbb\xbf"

// TooLarge is the error for a text of more than limit bytes.
func TooLarge(limit int) error { return fmt.Errorf("larger than the limit of %d MiB", limit>>20) }
