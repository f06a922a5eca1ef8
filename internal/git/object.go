package git

import (
	"bufio"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unsafe"
)

// MaxBlobSize is the size of the largest file that is read and compared.
const MaxBlobSize = 16 << 20

// ErrTooLarge says that a file is past MaxBlobSize.
var ErrTooLarge = fmt.Errorf("larger than the limit of %d MiB", MaxBlobSize>>20)

// header is what cat-file says of an object. Kind is empty if it is missing.
type header struct {
	id   ID
	kind string
	size int
}

func readHeader(answers *bufio.Reader) (header, error) {
	line, err := answers.ReadString('\n')
	if err != nil {
		return header{}, err
	}
	fields := strings.Fields(line)
	if len(fields) != 3 || fields[2] == "missing" { // which follows a name that may hold a space
		return header{}, nil
	}
	size, err := strconv.Atoi(fields[2])
	return header{ID(fields[0]), fields[1], size}, err
}

// read returns the content of an object of the given kind.
func (r *Repo) read(id ID, kind string) (string, error) {
	if ParseID(id) == "" {
		return "", fmt.Errorf("%s %q is %w", kind, id, ErrMissing)
	}
	return r.readNamed(string(id), kind)
}

// readNamed is read for any name that git knows, which must be one line.
func (r *Repo) readNamed(name, kind string) (string, error) {
	var (
		head    header
		content []byte
	)
	err := r.objects.ask("contents "+name+"\nflush\n", func(answers *bufio.Reader) (err error) {
		head, err = readHeader(answers)
		if err != nil || head.kind == "" {
			return err
		}
		if head.size > MaxBlobSize {
			_, err = answers.Discard(head.size + len("\n"))
			return err
		}
		content = make([]byte, head.size+len("\n"))
		_, err = io.ReadFull(answers, content)
		return err
	})
	switch {
	case err != nil:
		return "", err
	case head.kind != kind:
		return "", fmt.Errorf("%s %s is %w", kind, name, ErrMissing)
	case head.size > MaxBlobSize:
		return "", fmt.Errorf("%s %s is %w", kind, name, ErrTooLarge)
	}
	// Nothing else has the bytes, and a copy of each file would cost a tenth of a run.
	return unsafe.String(unsafe.SliceData(content), head.size), nil
}

// info looks up an object by its name, which must be hexadecimal.
func (r *Repo) info(name string) (head header, err error) {
	err = r.objects.ask("info "+name+"\nflush\n", func(answers *bufio.Reader) (err error) {
		head, err = readHeader(answers)
		return err
	})
	return head, err
}

// Blob returns a file's content.
func (r *Repo) Blob(id ID) (string, error) {
	return r.blobs.get(id, func() (string, int, error) {
		content, err := r.read(id, "blob")
		return content, len(content), err
	})
}

// HasFile reports whether the clone holds an entry's content. A submodule or
// an absent entry has none to lack.
func (r *Repo) HasFile(entry Entry) (bool, error) {
	if !entry.IsBlob() {
		return true, nil
	}
	return r.present.get(entry.ID, func() (bool, int, error) {
		head, err := r.info(string(entry.ID))
		return head.kind != "", 0, err
	})
}

// HasChange reports whether the clone holds both sides of a change.
func (r *Repo) HasChange(change Change) (bool, error) {
	if has, err := r.HasFile(change.Old); !has {
		return false, err
	}
	return r.HasFile(change.New)
}

// Expand returns the commit that an abbreviated SHA names, or "".
func (r *Repo) Expand(abbreviated string) ID {
	abbreviated = strings.ToLower(abbreviated)
	if len(abbreviated) < 7 || !isHex(abbreviated) {
		return ""
	}
	head, err := r.info(abbreviated)
	if err != nil || head.kind != "commit" {
		return ""
	}
	return head.id
}
