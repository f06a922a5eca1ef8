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

var errCutOff = errors.New("the JSON is cut off; write the input again")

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

func (s *scanner) position() Position {
	at := Position{Input: s.name, Line: s.line}
	if s.offset > s.lineOffset {
		at.Byte = s.offset
	}
	return at
}

func (s *scanner) fail(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = errCutOff
	}
	return fmt.Errorf("%s: %w", s.position(), err)
}

// next moves over what separates objects and reads the following one.
func (s *scanner) next() (Object, error) {
	for {
		head, err := s.in.Peek(1)
		if errors.Is(err, io.EOF) && s.openArrays == 0 {
			return Object{}, io.EOF
		}
		if err != nil {
			return Object{}, s.fail(err)
		}
		switch c := head[0]; {
		case c == '{':
			return s.object()
		case c == '[':
			s.openArrays++
			if s.openArrays > MaxDepth {
				return Object{}, s.fail(errTooDeep)
			}
		case c == ']' && s.openArrays > 0:
			s.openArrays--
		case c == ',' && s.openArrays > 0, c == ' ', c == '\t', c == '\r', c == '\n':
		case s.skipWord("null"), s.skipWord(byteOrderMark): // the latter from joining files with cat
			continue
		case c == '<':
			return Object{}, s.fail(ErrHTML)
		case c == '\x1b':
			return Object{}, s.fail(errors.New("found colour codes, not JSON; run jq or gh without colour"))
		case s.skipWord("HTTP/"):
			return Object{}, s.fail(errors.New("found HTTP headers, not JSON; record without --include"))
		default:
			found, _ := s.in.Peek(min(s.in.Buffered(), 40))
			found, _, _ = bytes.Cut(found, []byte("\n"))
			return Object{}, s.fail(fmt.Errorf("expected a JSON object, found %q", found))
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
	object := Object{At: s.position()}
	var state nesting
	for done := false; !done; {
		if _, err := s.in.Peek(1); err != nil {
			if syntax := syntaxError(object); syntax != nil {
				return object, syntax
			}
			if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
				return object, object.Errorf("after %d bytes of this object %w", len(object.JSON), errCutOff)
			}
			return object, s.fail(err)
		}
		chunk, _ := s.in.Peek(s.in.Buffered())
		var used int
		used, done = state.consume(chunk)
		object.JSON = append(object.JSON, chunk[:used]...)
		s.advance(chunk[:used])
		switch {
		case state.depth > MaxDepth:
			return object, object.Errorf("%w", errTooDeep)
		case len(object.JSON) > s.limit:
			if syntax := syntaxError(object); syntax != nil {
				return object, syntax
			}
			return object, object.Errorf("one JSON object is larger than the limit of %d MiB; split it into pages",
				s.limit>>20)
		}
	}
	if !gjson.ValidBytes(object.JSON) {
		if syntax := syntaxError(object); syntax != nil {
			return object, syntax
		}
		return object, object.Errorf("invalid JSON")
	}
	return object, nil
}

// syntaxError describes the first fault in an object, or is nil if the object
// is only unfinished.
func syntaxError(object Object) error {
	var syntax *json.SyntaxError
	if !errors.As(json.NewDecoder(bytes.NewReader(object.JSON)).Decode(new(json.RawMessage)), &syntax) {
		return nil
	}
	before := object.JSON[:max(syntax.Offset-1, 0)]
	if inside := bytes.Count(before, []byte("\n")); inside > 0 {
		return object.Errorf("invalid JSON on line %d: %w", object.At.Line+inside, syntax)
	}
	return object.Errorf("invalid JSON at byte %d of this object: %w", syntax.Offset, syntax)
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
