package findings

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/reviewdog/errorformat"
	"github.com/reviewdog/errorformat/fmts"
)

// This file reads text by patterns of Vim's errorformat. The library matches each line. Its
// scanner would not do: that drops an open entry which an unmatched line follows, and stops at a long line.

type errorFormat struct {
	*errorformat.Efm
	// sign and kind are the two parts of a prefix such as %-G.
	sign, kind string
}

var (
	efmPrefix = regexp.MustCompile(`^%([-+]?)([AEWICZGOPQDX])`)
	// efmCatchAll passes over any line, and so says nothing of one.
	efmCatchAll = regexp.MustCompile(`^%-[GOPQ](?:%\.%#|%\.%\+|%[smr])$`)
	codeInLine  = regexp.MustCompile(`\b[A-Z]+0*(\d+)\b`)
)

// errorFormats compiles the user's patterns, or those of one of reviewdog's formats.
func (r Reader) errorFormats() (compiled []errorFormat, err error) {
	defer func() {
		if recover() != nil { // the library reads past the end of a pattern
			err = fmt.Errorf("an errorformat ends in the middle of a %% item: %q", r.ErrorFormats)
		}
	}()
	sources := r.ErrorFormats
	if named := fmts.DefinedFmts()[r.Format]; named != nil && !toolNamed(r.Format).isKnown() {
		sources = named.Errorformat
	}
	for _, source := range sources {
		var format errorFormat
		if format.Efm, err = errorformat.NewEfm(source); err != nil {
			return nil, fmt.Errorf("the errorformat %q is not valid: %w", source, err)
		}
		if prefix := efmPrefix.FindStringSubmatch(source); prefix != nil {
			format.sign, format.kind = prefix[1], prefix[2]
		}
		if !efmCatchAll.MatchString(source) {
			compiled = append(compiled, format)
		}
	}
	return compiled, nil
}

func (l *textLog) readByErrorFormat(output string, formats []errorFormat) {
	var open *Finding // an entry of several lines
	var heading string
	closeEntry := func() {
		if open != nil && (open.File != "" || open.Line > 0 || heading != "") {
			l.addEntry(*open, heading)
		} else if open != nil && open.Message != "" {
			l.readLines(open.Message)
		}
		open = nil
	}
	for line := range strings.Lines(output) {
		line = strings.TrimSuffix(line, "\n")
		format, found := firstFitting(formats, line, open != nil)
		if format.kind != "C" && format.kind != "Z" {
			closeEntry()
		}
		switch {
		case found == nil:
			l.readLines(line)
		case format.kind == "P" || format.kind == "O":
			heading = found.F
		case format.kind == "Q", format.kind == "D", format.kind == "X":
		case format.sign == "-" && format.kind == "G":
			l.saysClean = l.saysClean || strings.TrimSpace(line) != ""
		case format.sign == "-":
			open = cmp.Or(open, &Finding{})
		default:
			open = cmp.Or(open, &Finding{})
			open.fillFromEntry(format, found, line)
		}
		if format.kind == "" || format.kind == "Z" || format.kind == "G" {
			closeEntry()
		}
	}
	closeEntry()
}

func firstFitting(formats []errorFormat, line string, isOpen bool) (errorFormat, *errorformat.Match) {
	for _, format := range formats {
		if found := format.Match(line); found != nil && (isOpen || format.kind != "C" && format.kind != "Z") {
			return format, found
		}
	}
	return errorFormat{}, nil
}

// fillFromEntry takes from a line what the earlier lines of its entry have not said.
func (f *Finding) fillFromEntry(format errorFormat, found *errorformat.Match, line string) {
	f.File = cmp.Or(f.File, found.F)
	if f.Line == 0 {
		f.setLines(min(found.L, math.MaxInt32), min(found.E, math.MaxInt32))
	}
	if found.T != 0 {
		f.Severity = cmp.Or(f.Severity, string(rune(found.T)))
	} else if strings.ContainsAny(format.kind, "EWI") {
		f.Severity = format.kind
	}
	if found.N > 0 && f.Rule == "" {
		f.Rule = ruleNumbered(strconv.Itoa(found.N), strings.Replace(line, found.F, "", 1))
	}
	if format.sign == "+" {
		found.M = line
	}
	if f.Message == "" {
		f.Message = found.M
	} else if found.M != "" {
		f.notes = append(f.notes, found.M)
	}
}

// ruleNumbered returns a number with the letters that stand before it in a line.
func ruleNumbered(number, line string) string {
	for _, code := range codeInLine.FindAllStringSubmatch(line, -1) {
		if code[1] == number {
			return code[0]
		}
	}
	return number
}

func (l *textLog) addEntry(f Finding, heading string) {
	f.File = cmp.Or(f.File, heading)
	if said, fits := unknownTool().Said.findLines(f.Message); fits {
		f.fill(said)
	}
	l.add(f)
}
