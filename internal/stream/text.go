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
// PowerShell writes. A UTF-8 byte order mark is dropped.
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
	head, _ := in.Peek(2)
	if len(head) < 2 {
		return in, nil
	}
	switch {
	case head[0] == 0xff && head[1] == 0xfe, head[0] != 0 && head[1] == 0:
		return fromUTF16(in, unicode.LittleEndian), nil
	case head[0] == 0xfe && head[1] == 0xff, head[0] == 0 && head[1] != 0:
		return fromUTF16(in, unicode.BigEndian), nil
	case head[0] == byteOrderMark[0]:
		skipByteOrderMark(in)
	}
	return in, nil
}

// ReadText is Text for a whole input of at most limit bytes.
func ReadText(r io.Reader, limit int) ([]byte, error) {
	in, err := Text(r)
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(io.LimitReader(in, int64(limit)+1))
	if err == nil && len(data) > limit {
		err = fmt.Errorf("larger than the limit of %d MiB", limit>>20)
	}
	return data, err
}

const byteOrderMark = "\xef\xbb\xbf"

func skipByteOrderMark(in *bufio.Reader) bool {
	if head, _ := in.Peek(len(byteOrderMark)); string(head) != byteOrderMark {
		return false
	}
	_, _ = in.Discard(len(byteOrderMark)) // the bytes are buffered
	return true
}

func fromUTF16(r io.Reader, order unicode.Endianness) *bufio.Reader {
	decoder := unicode.UTF16(order, unicode.UseBOM).NewDecoder()
	return bufio.NewReaderSize(transform.NewReader(r, decoder), bufferSize)
}
