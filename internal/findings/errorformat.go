package findings

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/reviewdog/errorformat"
)

var levelOfType = map[rune]string{'e': "error", 'w': "warning", 'i': "info", 'n': "note"}

// readByErrorFormat reads text by the user's patterns.
func readByErrorFormat(output string, patterns []string) (Report, error) {
	format, err := errorformat.NewErrorformat(patterns)
	if err != nil {
		return Report{}, fmt.Errorf("the errorformat is not valid: %w", err)
	}
	// The library's scanner stops without a word at a longer line.
	const longestLine = 60 << 10
	for line := range strings.Lines(output) {
		if len(line) > longestLine {
			return Report{}, unreadable("a line is longer than the limit of %d KiB", longestLine>>10)
		}
	}
	log := textLog{Report: whole()}
	for scanner := format.NewScanner(strings.NewReader(output)); scanner.Scan(); {
		if entry := scanner.Entry(); entry.Valid {
			log.Findings = append(log.Findings, entryFinding(entry))
		} else {
			log.readOther(entry.Lines[0])
		}
	}
	// Output of which the patterns pass over every line is a clean run.
	if len(log.Findings) == 0 && log.unexplained > 0 && !log.saysClean {
		return Report{}, unreadable("no line fits the errorformat")
	}
	log.saysClean = true
	return log.finish()
}

func entryFinding(entry *errorformat.Entry) Finding {
	var f Finding
	f.File = entry.Filename
	f.setLines(min(entry.Lnum, math.MaxInt32), min(entry.EndLnum, math.MaxInt32))
	f.readMessage(entry.Text)
	if level, known := levelOfType[entry.Type|0x20]; known {
		f.Severity, f.hasLevel = severity(level), true
	}
	if entry.Nr > 0 && f.Rule == "" {
		f.Rule = strconv.Itoa(entry.Nr)
	}
	f.StopsTool = f.StopsTool || f.isAboutConfiguration()
	return f
}
