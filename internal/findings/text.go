package findings

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"dokimi/internal/prose/text"
	"dokimi/internal/record"
)

// This file reads a log, by the patterns of the tools that may have written it.

type textFormat struct {
	Command       string
	Real          bool
	Marks         []string
	Order         int
	Repeats       bool
	LineInHeading bool `yaml:"line_in_heading"`
	Lines         []lineKind
}

// lineKind has one of its patterns set.
type lineKind struct {
	Finding, Chatter, Clean, Broken, Trouble, Doubt *pattern
	// Message is that of a finding whose pattern captures none.
	Message string
	// Again says that it is the finding before it, on another line.
	Again bool
}

func (k lineKind) pattern() *pattern {
	return cmp.Or(k.Finding, k.Chatter, k.Clean, k.Broken, k.Trouble, k.Doubt)
}

// textLog gathers the findings of a log, and what its other lines say of the run.
type textLog struct {
	Report
	writers []*tool
	// succeeded says that the tool ended with status 0. byUser says that only the user's patterns tell findings.
	succeeded, byUser bool
	// unexplained counts the lines that are nothing which tools are known to print.
	unexplained int
	saysClean   bool
	// mayBeCut says that the last line looks like the start of a longer one.
	mayBeCut bool
	seen     map[string]bool
}

var logCleaner = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u00a0", " ") // tools write over a line of progress

func (r Reader) readLog(output string) (Report, error) {
	output = logCleaner.Replace(output)
	patterns, err := r.errorFormats()
	if err != nil {
		return Report{}, err
	}
	log := textLog{Report: whole(), writers: r.writersOf(output), seen: map[string]bool{}}
	log.succeeded, log.byUser = r.exit != nil && r.exit.Status == 0, len(patterns) > 0
	if log.byUser {
		log.readByErrorFormat(output, patterns)
	}
	for rest := output; rest != "" && !log.byUser; {
		rest = log.readLines(rest)
	}
	log.silent = len(log.Findings) == 0 && (!log.saysClean || !log.Run.IsWhole())
	if r.exit != nil || len(log.Findings) == 0 {
		return log.Report, nil
	}
	// This keeps a model's prose from passing for a report, while tools do print some lines between findings.
	const linesPerFinding = 8
	if !log.byUser && log.Findings[0].Tool == "" && log.unexplained > linesPerFinding*(len(log.Findings)+1) {
		return Report{}, unreadable("only %s among %d other lines look like file:line: text",
			text.Count(len(log.Findings), "line"), log.unexplained)
	}
	if log.mayBeCut && !strings.HasSuffix(strings.TrimRight(output, " \t"), "\n") {
		log.spoil("the output is cut off in the middle of a line")
	}
	return log.Report, nil
}

// writersOf returns the tools that are named, then those that have left a mark, and then the unknown one.
func (r Reader) writersOf(output string) []*tool {
	writers := slices.Clone(r.named)
	if output == "" || tools()[r.Format] != nil {
		return append(writers, unknownTool())
	}
	isIn := func(mark string) bool { return strings.Contains(output, mark) }
	for _, t := range knownTools() {
		if slices.ContainsFunc(t.Text.Marks, isIn) {
			writers = append(writers, t)
		}
	}
	return append(writers, unknownTool())
}

// readLines reads the first line, with those that belong to it, and returns the rest.
func (l *textLog) readLines(log string) string {
	line, rest, _ := strings.Cut(log, "\n")
	if strings.TrimSpace(line) == "" {
		return rest
	}
	l.mayBeCut = false
	for _, writer := range l.writers {
		for _, kind := range writer.Text.Lines {
			if kind.Finding != nil && l.byUser {
				continue
			}
			found, fits := kind.pattern().findLines(log)
			if fits && l.take(writer, kind, found) {
				return log[len(found.whole()):]
			}
		}
	}
	if line[0] != ' ' && line[0] != '\t' {
		l.unexplained++
		l.unexplainedLine = cmp.Or(l.unexplainedLine, text.OneLine(line, 120))
		l.mayBeCut = !strings.ContainsAny(line[len(line)-1:], ".!)")
	}
	return rest
}

func (l *textLog) take(writer *tool, kind lineKind, found groups) bool {
	l.byModel = l.byModel || writer.Model
	switch {
	case kind.Finding != nil:
		return l.takeFinding(writer, kind, found)
	case kind.Trouble != nil, kind.Doubt != nil && !l.succeeded:
		l.spoil("the tool printed: " + found.whole())
	case kind.Broken != nil:
		l.addBroken(found.text("file"), found.text("message"))
	case kind.Clean != nil:
		l.saysClean = true
	}
	l.tallied = max(l.tallied, found.number("count"))
	l.innerStatus = cmp.Or(l.innerStatus, found.number("status"))
	return true
}

// takeFinding fails if a line stands under no heading that names its file.
func (l *textLog) takeFinding(writer *tool, kind lineKind, found groups) bool {
	f := Finding{Tool: writer.name}
	f.File, f.Message = found.text("file"), kind.Message
	f.setLines(found.number("line"), found.number("end"))
	f.fill(found)
	if last := len(l.Findings) - 1; f.File == "" && last >= 0 && l.Findings[last].Tool == f.Tool {
		earlier := l.Findings[last]
		f.File = earlier.File
		if kind.Again {
			f.Severity, f.Rule, f.Message, f.HelpURL = earlier.Severity, earlier.Rule, earlier.Message, earlier.HelpURL
		} else if writer.Text.LineInHeading {
			f.Line = earlier.Line
		}
	}
	if f.File == "" {
		return false
	}
	if writer.Text.Repeats {
		written := strings.TrimSpace(found.whole())
		if l.seen[written] {
			return true
		}
		l.seen[written] = true
	}
	l.add(f)
	return true
}

// wrapping is what stands between two lines of a message that a tool has wrapped, also in a table.
var wrapping = regexp.MustCompile(`\s*\n[\s|]*`)

// fill sets what a pattern has captured of a finding's words.
func (f *Finding) fill(found groups) {
	f.Severity, f.Rule = cmp.Or(f.Severity, found.text("level")), cmp.Or(f.Rule, found.text("rule"))
	f.Message, f.HelpURL = cmp.Or(found.text("message"), f.Message), found.text("url")
	if strings.Contains(f.Message, "\n") {
		f.Message = wrapping.ReplaceAllString(f.Message, " ")
	}
	if note := found.text("note"); note != "" { // the lines keep what they are set in by, beyond the usual two
		f.notes = append(f.notes, strings.ReplaceAll(note, "\n  ", "\n"))
	}
}

func (l *textLog) add(f Finding) {
	f.inLog = true
	if len(l.Findings) > 0 {
		earlier := &l.Findings[len(l.Findings)-1]
		if note, isNote := f.noteOn(earlier); isNote {
			earlier.notes = append(earlier.notes, note)
			return
		}
		l.mayBeCut = f.Rule == "" && earlier.Rule != ""
	}
	l.Findings = append(l.Findings, f)
}

// noteOn returns what a line adds to the finding before it, as mypy's and gcc's notes do.
func (f *Finding) noteOn(earlier *Finding) (note string, isNote bool) {
	if f.Severity != "note" || record.SeverityRank(earlier.Severity) == 0 || strings.HasPrefix(f.Message, "Revealed type") {
		return "", false
	}
	if f.File == earlier.File && f.Line == earlier.Line {
		return f.Message, f.Rule == "" || f.Rule == earlier.Rule
	}
	return fmt.Sprintf("%s: %s", f.Place(), f.Message), f.Rule == ""
}
