// Package stream reads and writes the JSON that the commands exchange.
//
// Input is read as people save it: one object a line, pretty-printed,
// concatenated or wrapped in arrays, in UTF-8 or UTF-16, gzipped or not.
// Output is always one compact object a line.
package stream

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"

	"github.com/tidwall/gjson"
)

// Limits on one JSON object, far above any real page or record.
const (
	MaxValueSize = 64 << 20
	MaxDepth     = 200
)

// ErrHTML says that an input holds a web page where JSON should be.
var ErrHTML = errors.New("found HTML, not JSON; an error page was probably saved in its place")

// Position is where an object starts in an input.
type Position struct {
	Input string
	Line  int
	// Byte is set where the line says too little: for an object that is not
	// the first thing on its line.
	Byte int64
}

func (p Position) String() string {
	if p.Byte > 0 {
		return fmt.Sprintf("%s:%d (byte %d)", p.Input, p.Line, p.Byte)
	}
	return fmt.Sprintf("%s:%d", p.Input, p.Line)
}

// Object is one valid JSON object of an input.
type Object struct {
	JSON []byte
	At   Position
}

// Errorf returns an error that names the object's place.
func (o Object) Errorf(format string, args ...any) error {
	return fmt.Errorf("%s: %w", o.At, fmt.Errorf(format, args...))
}

// Objects yields the outermost objects of an input one at a time. Arrays
// around them are entered rather than loaded, so memory does not grow with the
// input. The sequence ends after the first error.
func Objects(name string, r io.Reader) iter.Seq2[Object, error] {
	return ObjectsUpTo(MaxValueSize, name, r)
}

// ObjectsUpTo is Objects with another limit on the size of one.
func ObjectsUpTo(limit int, name string, r io.Reader) iter.Seq2[Object, error] {
	return func(yield func(Object, error) bool) {
		in, err := Text(r)
		if err != nil {
			yield(Object{}, fmt.Errorf("%s: %w", name, err))
			return
		}
		s := scanner{in: in, name: name, line: 1, limit: limit}
		for {
			object, err := s.next()
			if errors.Is(err, io.EOF) || !yield(object, err) || err != nil {
				return
			}
		}
	}
}

type scanner struct {
	in         *bufio.Reader
	name       string
	line       int
	offset     int64
	lineOffset int64 // of the first byte of the line
	openArrays int
	limit      int
}

// here is an empty object at the next byte.
func (s *scanner) here() Object {
	at := Position{Input: s.name, Line: s.line}
	if s.offset > s.lineOffset {
		at.Byte = s.offset
	}
	return Object{At: at}
}

// fail names the fault of an object: the first in its syntax, or else err.
func fail(object Object, err error) (Object, error) {
	syntax, isInvalid := errors.AsType[*json.SyntaxError](json.NewDecoder(bytes.NewReader(object.JSON)).Decode(new(json.RawMessage)))
	switch {
	case isInvalid && bytes.ContainsRune(object.JSON[:syntax.Offset-1], '\n'):
		line := object.At.Line + bytes.Count(object.JSON[:syntax.Offset-1], []byte("\n"))
		err = fmt.Errorf("invalid JSON on line %d: %w", line, syntax)
	case isInvalid:
		err = fmt.Errorf("invalid JSON at byte %d of this object: %w", syntax.Offset, syntax)
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		err = errors.New("the JSON is cut off; write the input again")
	}
	return object, object.Errorf("%w", err)
}

// next moves over what separates objects and reads the following one.
func (s *scanner) next() (Object, error) {
	for {
		head, err := s.in.Peek(1)
		if errors.Is(err, io.EOF) && s.openArrays == 0 {
			return Object{}, io.EOF
		}
		if err != nil {
			return fail(s.here(), err)
		}
		switch c := head[0]; {
		case c == '{':
			return s.object()
		case c == '[':
			s.openArrays++
			if s.openArrays > MaxDepth {
				return fail(s.here(), errTooDeep)
			}
		case c == ']' && s.openArrays > 0:
			s.openArrays--
		case c == ',' && s.openArrays > 0, c == ' ', c == '\t', c == '\r', c == '\n':
		case s.skipWord("null"), s.skipWord(byteOrderMark): // the latter from joining files with cat
			continue
		case c == '<':
			return fail(s.here(), ErrHTML)
		case c == '\x1b':
			return fail(s.here(), errors.New("found colour codes, not JSON; run jq or gh without colour"))
		case s.skipWord("HTTP/"):
			return fail(s.here(), errors.New("found HTTP headers, not JSON; record without --include"))
		default:
			found, _ := s.in.Peek(min(s.in.Buffered(), 40))
			found, _, _ = bytes.Cut(found, []byte("\n"))
			return fail(s.here(), fmt.Errorf("expected a JSON object, found %q", found))
		}
		s.advance(head)
	}
}

var errTooDeep = fmt.Errorf("the JSON is nested deeper than the limit of %d levels", MaxDepth)

func (s *scanner) skipWord(word string) bool {
	head, _ := s.in.Peek(len(word))
	if string(head) != word {
		return false
	}
	s.advance(head)
	return true
}

// advance consumes bytes that were peeked.
func (s *scanner) advance(consumed []byte) {
	if last := bytes.LastIndexByte(consumed, '\n'); last >= 0 {
		s.line += bytes.Count(consumed, []byte("\n"))
		s.lineOffset = s.offset + int64(last) + 1
	}
	s.offset += int64(len(consumed))
	_, _ = s.in.Discard(len(consumed)) // the bytes are buffered
}

func (s *scanner) object() (Object, error) {
	object := s.here()
	var state nesting
	for {
		if _, err := s.in.Peek(1); err != nil {
			return fail(object, err)
		}
		chunk, _ := s.in.Peek(s.in.Buffered())
		used, done := state.consume(chunk)
		object.JSON = append(object.JSON, chunk[:used]...)
		s.advance(chunk[:used])
		switch {
		case state.depth > MaxDepth:
			return fail(object, errTooDeep)
		case len(object.JSON) > s.limit:
			return fail(object, fmt.Errorf("one JSON object is %w; split it into pages", TooLarge(s.limit)))
		case done && !gjson.ValidBytes(object.JSON):
			return fail(object, errors.New("invalid JSON"))
		case done:
			return object, nil
		}
	}
}

// nesting finds the end of a JSON value across chunks without parsing it.
type nesting struct {
	depth             int
	inString, escaped bool
}

// consume returns how much of chunk belongs to the value and whether the value
// ends there, properly or at a fault.
func (n *nesting) consume(chunk []byte) (used int, done bool) {
	for i, c := range chunk {
		switch {
		case n.escaped:
			n.escaped = false
		case c == '"':
			n.inString = !n.inString
		case n.inString:
			if c == '\n' {
				return i + 1, true
			}
			n.escaped = c == '\\'
		case c == '{' || c == '[':
			n.depth++
			if n.depth > MaxDepth {
				return i + 1, true
			}
		case c == '}' || c == ']':
			n.depth--
			if n.depth == 0 {
				return i + 1, true
			}
		}
	}
	return len(chunk), false
}
