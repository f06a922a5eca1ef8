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

// ErrTooLarge says that a file is too large to be read.
var ErrTooLarge = fmt.Errorf("larger than the limit of %d MiB", MaxBlobSize>>20)

// object is what cat-file says of a name. It has no kind if it is missing, and no content if it is too large.
type object struct {
	id            ID
	kind, content string
	size          int
}

// What cat-file can be asked for.
const withContent, withoutContent = "contents", "info"

// catFile asks about some names at once. Each must be one line.
func (r *Repo) catFile(command string, names ...string) ([]object, error) {
	objects := make([]object, len(names))
	request := command + " " + strings.Join(names, "\n"+command+" ") + "\nflush\n"
	return objects, r.objects.ask(request, func(answers *bufio.Reader) error {
		for i := range objects {
			if err := objects[i].read(answers, command); err != nil {
				return err
			}
		}
		return nil
	})
}

func (o *object) read(answers *bufio.Reader, command string) error {
	line, err := answers.ReadString('\n')
	fields := strings.Fields(line)
	if err != nil || len(fields) != 3 || fields[2] == "missing" { // which follows a name that may hold a space
		return err
	}
	o.id, o.kind = ID(fields[0]), fields[1]
	if o.size, err = strconv.Atoi(fields[2]); err != nil || command == withoutContent {
		return err
	}
	if o.size > MaxBlobSize {
		_, err = answers.Discard(o.size + len("\n"))
		return err
	}
	content := make([]byte, o.size+len("\n"))
	_, err = io.ReadFull(answers, content)
	// Nothing else has the bytes, and a copy of each file would cost a tenth of a run.
	o.content = unsafe.String(unsafe.SliceData(content), o.size)
	return err
}

// read returns an object of the given kind. Below is "", or a colon and a folder of that tree.
func (r *Repo) read(kind string, id ID, below string) (object, error) {
	if ParseID(id) == "" {
		return object{}, fmt.Errorf("%s %q is %w", kind, id, ErrMissing)
	}
	objects, err := r.catFile(withContent, string(id)+below)
	switch {
	case err != nil:
		return object{}, err
	case objects[0].kind != kind:
		return object{}, fmt.Errorf("%s %s is %w", kind, id, ErrMissing)
	case objects[0].size > MaxBlobSize:
		return object{}, fmt.Errorf("%s %s is %w", kind, id, ErrTooLarge)
	}
	return objects[0], nil
}

// Blob returns a file's content.
func (r *Repo) Blob(id ID) (string, error) {
	return r.blobs.get(id, func() (string, int, error) {
		blob, err := r.read("blob", id, "")
		return blob.content, blob.size, err
	})
}

// Expand returns the commit that an abbreviated SHA names, or "".
func (r *Repo) Expand(abbreviated string) ID {
	abbreviated = strings.ToLower(abbreviated)
	if len(abbreviated) < 7 || !isHex(abbreviated) {
		return ""
	}
	objects, err := r.catFile(withoutContent, abbreviated)
	if err != nil || objects[0].kind != "commit" {
		return ""
	}
	return objects[0].id
}
