package findings

import (
	"encoding/xml"
	"io"
	"strings"

	"github.com/tidwall/gjson"
)

type checkstyleReport struct {
	XMLName    xml.Name `xml:"checkstyle"`
	Exceptions []string `xml:"exception"`
	Files      []struct {
		Name       string   `xml:"name,attr"`
		Exceptions []string `xml:"exception"`
		Errors     []struct {
			Line     string `xml:"line,attr"`
			Severity string `xml:"severity,attr"`
			Message  string `xml:"message,attr"`
			Source   string `xml:"source,attr"`
		} `xml:"error"`
	} `xml:"file"`
}

func readCheckstyle(output string) (Report, error) {
	var document checkstyleReport
	decoder := xml.NewDecoder(strings.NewReader(output))
	// The text is UTF-8 by now, whatever its declaration says.
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	if err := decoder.Decode(&document); err != nil {
		return Report{}, unreadable("%w", err)
	}
	if rest := strings.TrimSpace(output[decoder.InputOffset():]); rest != "" {
		return Report{}, unreadable("the checkstyle report is followed by %.40q", rest)
	}
	report, exceptions := whole(), document.Exceptions
	for _, file := range document.Files {
		exceptions = append(exceptions, file.Exceptions...)
		for _, item := range file.Errors {
			var f Finding
			f.File, f.Rule, f.Message, f.Severity = file.Name, item.Source, item.Message, item.Severity
			f.setLines(number(gjson.Parse(item.Line)), 0)
			report.Findings = append(report.Findings, f)
		}
	}
	if len(exceptions) > 0 {
		return Report{}, failed(exceptions[0])
	}
	return report, nil
}
