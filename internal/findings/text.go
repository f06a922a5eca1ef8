package findings

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"dokimi/internal/prose/text"
	"dokimi/internal/record"
)

// This file reads the lines that compilers print, with whatever else a log has between them.

// diagnostics each match a file, a line, a column and the rest.
var diagnostics = []*regexp.Regexp{
	regexp.MustCompile(`^(\S.*?\.ipynb):cell[ _]\d+:()\d+:(\d+): (.+)`),
	regexp.MustCompile(`^(\S.*?):(\d{1,9})(?::(\d+))?(?::\d+:\d+)?(?::[ \t]+| - )(.+)`),
	regexp.MustCompile(`^(\S.*?)\((\d{1,9})(?:,(\d+))?(?:,\d+,\d+)?\) ?: (.+)`), // tsc
	regexp.MustCompile(`^(\S.*?):(\d{1,9}) ()([A-Z]+\d+ .+)`),                   // hadolint
	regexp.MustCompile(`^([^\s:]+\.\w+):(\d{1,9}):(\d+):(\S.*)`),
}

var (
	// Tools put the rule before the message, as in "F401 [*] ", or after it, as
	// in " [SC2086]" and " (errcheck)".
	ruleBefore = regexp.MustCompile(`^([A-Z]{1,5}\d{3,5}|invalid-syntax):? (?:\[\*\] )?`)
	ruleAfter  = regexp.MustCompile(` +(?:\[([\w@/.=-]+)\]|\(([a-z][a-z0-9_-]{2,})\))$`)
	level      = regexp.MustCompile(`^(fatal )?([A-Za-z]+)(?: ([A-Z]+\d+))?: `)

	// cleanRun is what ruff, mypy and pylint print in place of findings.
	cleanRun = regexp.MustCompile(`^(?:All checks passed!|Success: no issues found in \d+ source files?|` +
		`Your code has been rated at 10\.00/10.*)$`)
	progress = regexp.MustCompile(`^(?:\[ *\d+(?:/\d+|%)\]|\d+/\d+ |\d{1,3}% |\[(?:INFO|DEBUG)\]|level=(?:info|debug) )`)
	counted  = regexp.MustCompile(`^Found (\d{1,9}) errors?(?:\.$| in )`)
	// closing is a line that ends like a tool's last word.
	closing = regexp.MustCompile(`[.!)]$`)
	// breakdown is a line that is no finding, and tells of a run that ended early.
	breakdown = regexp.MustCompile(`(?i)^(?:\S+: )?(?:traceback|panic:|(?:fatal |internal )?error\b|fatal:|level=error|killed|` +
		`terminated|aborted|segmentation fault|oops! something)|errors prevented further checking|^::(?:error|warning)\b`)
	hasPlace = regexp.MustCompile(`^\S.*\.\w+:\d+(?::\d+)?:\s*\S`)

	// indented is a finding that a wrapper has set in, and bracketed the rule of pylint's parseable
	// format and of ruff's copy of it.
	indented  = regexp.MustCompile(`^\s+[\w./-]+\.\w+:\d+:(?:\d+: \S| [a-z]+: | [A-Z]+\d+ )`)
	bracketed = regexp.MustCompile(`^\[([A-Z]+\d+|[a-z-]+)(?:\([\w-]+\), [^\]]*)?\] `)

	extension = regexp.MustCompile(`\.\w+$`)
)

// withoutProgress cuts the lines of progress that a tool prints before its report.
func withoutProgress(output string) string {
	for progress.MatchString(output) {
		_, output, _ = strings.Cut(output, "\n")
	}
	return output
}

// textLog gathers the findings of a log, and what its other lines say of the run.
type textLog struct {
	Report
	// unexplained counts the lines that are no finding, no part of one, and nothing that tools are known to print.
	unexplained int
	saysClean   bool
	// mayBeCut says that the last line looks like the start of a longer one.
	mayBeCut bool
}

func readText(output string, endsInMidLine bool) (Report, error) {
	log := textLog{Report: whole()}
	for line := range strings.Lines(output) {
		line = strings.TrimRightFunc(line, unicode.IsSpace)
		log.read(strings.ReplaceAll(line, "\u00a0", " "))
	}
	// This keeps a model's prose from passing for a report, while tools do print some lines between findings.
	const linesPerFinding = 8
	if log.unexplained > linesPerFinding*(len(log.Findings)+1) && len(log.Findings) > 0 {
		return Report{}, unreadable("only %s among %d other lines look like file:line: text",
			text.Count(len(log.Findings), "line"), log.unexplained)
	}
	if endsInMidLine && log.mayBeCut && len(log.Findings) > 0 {
		log.Run = log.Run.And(record.PartialRun("the output is cut off in the middle of a line"))
	}
	return log.finish()
}

func (l *textLog) finish() (Report, error) {
	switch {
	case len(l.Findings) > 0, l.saysClean && l.Run.IsWhole():
		return l.Report, nil
	case !l.Run.IsWhole():
		return Report{}, unreadable("%s", l.Run.Reason)
	}
	return Report{}, ErrNone
}

func (l *textLog) read(line string) {
	if indented.MatchString(line) {
		line = strings.TrimSpace(line)
	}
	f, isFinding := diagnosticIn(line)
	last := len(l.Findings) - 1
	l.mayBeCut = false
	switch {
	case isFinding && last >= 0 && f.isNoteOn(l.Findings[last]):
		l.Findings[last].addNote(f.noteOn(l.Findings[last]))
	case isFinding:
		f.allowForMypy()
		f.StopsTool = f.StopsTool || f.isAboutConfiguration()
		l.mayBeCut = f.Rule == "" && (last >= 0 && l.Findings[last].Rule != "" || f.hasLevel && f.isInPython())
		l.Findings = append(l.Findings, f)
	case last >= 0 && l.Findings[last].goesOnIn(line):
		l.Findings[last].addNote(strings.TrimSpace(line))
	default:
		l.readOther(line)
	}
}

// readOther reads a line that is no finding.
func (l *textLog) readOther(line string) {
	switch count := counted.FindStringSubmatch(line); {
	case line == "", unicode.IsSpace(rune(line[0])), progress.MatchString(line):
	case breakdown.MatchString(line), hasPlace.MatchString(line):
		l.Run = l.Run.And(record.PartialRun("the tool printed: " + text.OneLine(line, 200)))
	case count != nil:
		n, _ := strconv.Atoi(count[1]) // the pattern admits only digits
		l.expect(n)
	case cleanRun.MatchString(line):
		l.saysClean = true
	default:
		l.unexplained++
		l.mayBeCut = !closing.MatchString(line)
	}
}

func diagnosticIn(line string) (Finding, bool) {
	if progress.MatchString(line) || strings.HasPrefix(line, "::") {
		return Finding{}, false
	}
	for _, pattern := range diagnostics {
		match := pattern.FindStringSubmatch(line)
		if match == nil {
			continue
		}
		var f Finding
		f.File = match[1]
		number, _ := strconv.Atoi(match[2]) // 0 where there is none
		f.setLines(number, 0)
		f.readMessage(match[4])
		if isPath(f.File, match[3] != "" || f.hasLevel || f.Rule != "") {
			return f, true
		}
	}
	return Finding{}, false
}

// isPath keeps the time of a log line, and a sentence, from passing for a file.
// A name of several words needs more of a tool's marks around it.
func isPath(name string, marked bool) bool {
	isDate := len(name) > 4 && unicode.IsDigit(rune(name[0])) && !strings.Contains(name, ".")
	first, _, _ := strings.Cut(name, "/")
	spaces := strings.Count(first, " ")
	isSentence := spaces > 0 && !extension.MatchString(name) || spaces > 1 && !marked
	return strings.ContainsFunc(name, unicode.IsLetter) && !strings.Contains(name, ": ") && !isDate && !isSentence
}

// pylintLevels are the severities that the first letter of pylint's codes stands for.
var pylintLevels = map[byte]string{'F': "fatal", 'E': "error", 'W': "warning", 'R': "refactor", 'C': "convention"}

// readMessage takes the severity and the rule out of what follows the place.
func (f *Finding) readMessage(message string) {
	f.Severity = record.Minor
	found := bracketed.FindStringSubmatch(message)
	if found != nil && (ruleCode.MatchString(found[1]) || found[1] == "invalid-syntax") {
		f.Rule, message = found[1], message[len(found[0]):]
		if strings.Contains(found[0], "(") {
			f.Tool, f.Severity = "pylint", severity(pylintLevels[f.Rule[0]])
		}
	}
	message = f.cutRuleBefore(message)
	if found := level.FindStringSubmatch(message); found != nil {
		if parsed, known := record.ParseSeverity(found[2]); known {
			f.Severity, f.hasLevel, f.StopsTool = parsed, true, found[1] != ""
			f.Rule = cmp.Or(f.Rule, found[3])
			message = f.cutRuleBefore(message[len(found[0]):])
		}
	}
	after := ruleAfter.FindStringSubmatch(message)
	switch {
	case after == nil:
	case f.Rule == "":
		f.Rule, message = after[1]+after[2], strings.TrimSuffix(message, after[0])
	case len(f.Rule) == len("C0114") && after[2] != "" && pylintLevels[f.Rule[0]] != "":
		f.Tool, f.Severity = "pylint", severity(pylintLevels[f.Rule[0]])
	}
	f.Message = message
}

// allowForMypy knows its lines by their form: a Python file, a level, and a code in lower case.
func (f *Finding) allowForMypy() {
	if f.isInPython() && f.hasLevel && f.Tool == "" && f.Rule != "" && f.Rule == strings.ToLower(f.Rule) {
		f.Tool = "mypy"
	}
}

func (f *Finding) isInPython() bool {
	return strings.HasSuffix(f.File, ".py") || strings.HasSuffix(f.File, ".pyi")
}

func (f *Finding) cutRuleBefore(message string) string {
	rule := ruleBefore.FindStringSubmatch(message)
	if rule == nil || f.Rule != "" {
		return message
	}
	f.Rule = rule[1]
	return message[len(rule[0]):]
}

// isNoteOn reports whether a line adds to the finding before it, as mypy's and gcc's notes do.
func (f Finding) isNoteOn(earlier Finding) bool {
	isNote := f.hasLevel && f.Severity == record.Nit && !strings.HasPrefix(f.Message, "Revealed type")
	sameDiagnostic := f.Rule == "" || f.Rule == earlier.Rule && f.File == earlier.File && f.Line == earlier.Line
	return isNote && sameDiagnostic && earlier.Severity != record.Nit
}

func (f Finding) noteOn(earlier Finding) string {
	if f.File == earlier.File && f.Line == earlier.Line {
		return strings.TrimSpace(f.Message)
	}
	return fmt.Sprintf("%s:%d: %s", f.File, f.Line, f.Message)
}

// goesOnIn reports whether a line goes on with the message, as tsc's indented sentences do.
// Under another tool's finding, an indented line is the code.
func (f Finding) goesOnIn(line string) bool {
	sentence := strings.TrimLeft(line, " ")
	return strings.HasPrefix(f.Rule, "TS") && sentence != line && strings.HasSuffix(sentence, ".")
}
