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

// object has no content if it is missing or too large.
type object struct {
	header
	content string
}

func readObject(answers *bufio.Reader) (object, error) {
	head, err := readHeader(answers)
	if err != nil || head.kind == "" {
		return object{}, err
	}
	if head.size > MaxBlobSize {
		_, err = answers.Discard(head.size + len("\n"))
		return object{header: head}, err
	}
	content := make([]byte, head.size+len("\n"))
	_, err = io.ReadFull(answers, content)
	// Nothing else has the bytes, and a copy of each file would cost a tenth of a run.
	return object{head, unsafe.String(unsafe.SliceData(content), head.size)}, err
}

func (o object) check(name, kind string) error {
	switch {
	case o.kind != kind:
		return fmt.Errorf("%s %s is %w", kind, name, ErrMissing)
	case o.size > MaxBlobSize:
		return fmt.Errorf("%s %s is %w", kind, name, ErrTooLarge)
	}
	return nil
}

// read returns the content of an object of the given kind.
func (r *Repo) read(id ID, kind string) (string, error) {
	if ParseID(id) == "" {
		return "", fmt.Errorf("%s %q is %w", kind, id, ErrMissing)
	}
	read, err := r.readNamed(string(id), kind)
	return read.content, err
}

// readNamed is read for any name that git knows, which must be one line.
func (r *Repo) readNamed(name, kind string) (object, error) {
	objects, err := r.readAll(name)
	if err != nil {
		return object{}, err
	}
	return objects[0], objects[0].check(name, kind)
}

// readAll asks for a few objects at once, since waking git costs more than a small one does.
func (r *Repo) readAll(names ...string) (objects []object, err error) {
	request := "contents " + strings.Join(names, "\ncontents ") + "\nflush\n"
	err = r.objects.ask(request, func(answers *bufio.Reader) error {
		for range names {
			read, err := readObject(answers)
			if err != nil {
				return err
			}
			objects = append(objects, read)
		}
		return nil
	})
	return objects, err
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
