package workflow

import (
	"cmp"
	"fmt"
	"strings"

	"dokimi/internal/diff"
	"dokimi/internal/prose/text"
	"dokimi/internal/record"
)

// maxOfLevel is how many annotations of one level GitHub shows for a step.
const maxOfLevel = 10

// levels are those of annotations, by the rank of a severity.
var levels = []string{"notice", "warning", "error", "error"}

// Commands returns the workflow commands: the plan's warnings and, if the findings are
// annotated, the worst that GitHub has room for. The rest are plain lines of the log.
func (o Outcome) Commands() string {
	var log strings.Builder
	used := map[string]int{}
	for _, warning := range o.Plan.Warnings {
		log.WriteString(Warning(o.title(), warning))
		used["warning"]++
	}
	if !o.Annotated {
		return log.String()
	}
	count, worst := o.Standing()
	annotated := 0
	for _, f := range worst {
		level := levels[record.SeverityRank(f.Severity)]
		if used[level]++; used[level] > maxOfLevel {
			log.WriteString(text.ForLog("also: "+f.Gist()) + "\n")
			continue
		}
		annotated++
		fmt.Fprintf(&log, "::%s %s::%s\n",
			level, o.properties(f), escapeData(text.Cut(cmp.Or(f.Message, f.Rule), 4000)))
	}
	if annotated < count {
		fmt.Fprintf(&log, "GitHub has room for %d of the %d findings as annotations.\n", annotated, count)
	}
	return log.String()
}

// Warning returns the workflow command that shows one on the run.
func Warning(title, warning string) string {
	return fmt.Sprintf("::warning title=%s::%s\n", escapeProperty(title), escapeData(warning))
}

func (o Outcome) title() string { return cmp.Or(o.Plan.Name, "Review") }

func (o Outcome) properties(f record.Finding) string {
	var properties []string
	if f.File != "" {
		properties = append(properties, "file="+escapeProperty(f.File))
	}
	if span := diff.Span(f.Span()); f.File != "" && f.Line > 0 {
		properties = append(properties, fmt.Sprintf("line=%d,endLine=%d", span.Start, span.Last()))
	}
	title := text.OneLine(o.title()+" "+f.Severity+" "+f.Rule, 200)
	return strings.Join(append(properties, "title="+escapeProperty(title)), ",")
}

var (
	inData     = strings.NewReplacer("%", "%25", "\n", "%0A")
	inProperty = strings.NewReplacer(":", "%3A", ",", "%2C")
)

func escapeData(s string) string {
	return inData.Replace(text.ForLog(strings.ReplaceAll(s, "\r\n", "\n")))
}
func escapeProperty(s string) string { return inProperty.Replace(escapeData(s)) }
