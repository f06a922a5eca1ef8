package stream

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"runtime"
	"syscall"

	"github.com/itchyny/gojq"
)

// ErrClosed says that the reader of the output has gone, as after "| head".
var ErrClosed = errors.New("the output was closed")

// Expression is a compiled jq program.
type Expression struct{ code *gojq.Code }

// Compile parses a jq program. An empty one gives nil.
func Compile(source string) (*Expression, error) {
	if source == "" {
		return nil, nil
	}
	query, err := gojq.Parse(source)
	if err != nil {
		return nil, err
	}
	code, err := gojq.Compile(query)
	if err != nil {
		return nil, err
	}
	return &Expression{code}, nil
}

func (e *Expression) run(ctx context.Context, object []byte) ([]any, error) {
	decoder := json.NewDecoder(bytes.NewReader(object))
	decoder.UseNumber()
	var input any
	if err := decoder.Decode(&input); err != nil {
		return nil, err
	}
	var results []any
	for values := e.code.RunWithContext(ctx, input); ; {
		value, ok := values.Next()
		if !ok {
			return results, nil
		}
		if err, failed := value.(error); failed {
			return nil, err
		}
		results = append(results, value)
	}
}

// Holds reports whether the expression gives anything but false and null.
func (e *Expression) Holds(ctx context.Context, object []byte) (bool, error) {
	results, err := e.run(ctx, object)
	for _, result := range results {
		if result != nil && result != false {
			return true, nil
		}
	}
	return false, err
}

// Writer writes records, one a line. Each write is of whole lines, and nothing
// is held back from one call to the next, so the next stage need not wait.
type Writer struct {
	Out io.Writer
	// Where keeps the records for which it holds; Reshape replaces each by
	// its results. Either may be nil.
	Where, Reshape *Expression

	count int
}

// Write writes each record: an Object as it is, any other value as its JSON.
func (w *Writer) Write(ctx context.Context, records ...any) error {
	var lines []byte
	for _, record := range records {
		w.count++
		line, err := encode(record)
		if err == nil {
			line, err = w.filter(ctx, line)
		}
		if err != nil {
			return cmp.Or(w.WriteText(lines), err)
		}
		// Records often end up in a log, where a CI runner would obey "##[". This is the same JSON.
		lines = append(lines, bytes.ReplaceAll(line, []byte("##["), []byte(`##\u005b`))...)
		if len(lines) >= bufferSize {
			if err := w.WriteText(lines); err != nil {
				return err
			}
			lines = lines[:0]
		}
	}
	return w.WriteText(lines)
}

// WriteText writes output that is not a record, such as a report.
func (w *Writer) WriteText(text []byte) error {
	if len(text) == 0 {
		return nil
	}
	_, err := w.Out.Write(text)
	switch {
	case isClosedPipe(err):
		return ErrClosed
	case err != nil:
		return fmt.Errorf("writing the output: %w", err)
	}
	return nil
}

func isClosedPipe(err error) bool {
	if runtime.GOOS == "windows" {
		const brokenPipe, noData = syscall.Errno(109), syscall.Errno(232)
		return errors.Is(err, brokenPipe) || errors.Is(err, noData)
	}
	return errors.Is(err, syscall.EPIPE)
}

func encode(record any) ([]byte, error) {
	object, ok := record.(Object)
	if !ok {
		return Marshal(record)
	}
	if !bytes.ContainsRune(object.JSON, '\n') {
		return object.JSON, nil
	}
	var compact bytes.Buffer
	err := json.Compact(&compact, object.JSON)
	return compact.Bytes(), err
}

// filter returns the lines that a record becomes.
func (w *Writer) filter(ctx context.Context, record []byte) ([]byte, error) {
	if w.Where != nil {
		keep, err := w.Where.Holds(ctx, record)
		if err != nil {
			return nil, fmt.Errorf("--where on output record %d: %w", w.count, err)
		}
		if !keep {
			return nil, nil
		}
	}
	if w.Reshape == nil {
		return append(record, '\n'), nil
	}
	results, err := w.Reshape.run(ctx, record)
	if err != nil {
		return nil, fmt.Errorf("--jq on output record %d: %w", w.count, err)
	}
	var lines []byte
	for _, result := range results {
		line, err := gojq.Marshal(result)
		if err != nil {
			return nil, err
		}
		lines = append(append(lines, line...), '\n')
	}
	return lines, nil
}
