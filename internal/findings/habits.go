package findings

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"dokimi/internal/prose/text"
	"dokimi/internal/record"
)

// This file knows the habits of tools, in whatever format they print.

const ruff = "ruff"

var (
	// stoppingRule matches the rules of errors after which a tool skips a file, a package or all
	// else: those of ruff, flake8, mypy, pylint, golangci-lint, shellcheck, hadolint, tsc and clang.
	stoppingRule = regexp.MustCompile(`(?i)^(?:invalid-syntax|syntax|syntax-?error|parse-?error|io-error|E999|E902|` +
		`astroid-error|config-parse-error|bad-plugin-value|bad-configuration-section|unrecognized-option|fatal|` +
		`E0001|E001[345]|F00\d\d|typecheck|SC107[23]|SC108[89]|DL1000|clang-diagnostic-error|` +
		`TS1\d{3}|TS170(?:0[1-8]|1[45])|TS2657|TS5\d{3}|TS6053|TS18003)$`)
	// typeError matches those of tsc's numbers for syntax and settings that its type checker gives, which goes on.
	typeError       = regexp.MustCompile(`^TS(?:1192|120[235]|125[29]|1308|132[03]|134[035]|136[12]|137[58]|147[09]|148[45]|5076|5097)$`)
	stoppingMessage = regexp.MustCompile(`(?i)^(?:(?:syntax|parse|parsing|internal|compile|compilation) ?error\b|invalid syntax|` +
		`(?:failed|unable) to (?:parse|load|read)|(?:could ?n.t|cannot) (?:parse|load|read)|too many errors|` +
		`\(?skipping most remaining errors|(?:unknown|unrecognized|invalid) (?:option|config)|` +
		`source file found twice|duplicate (?:module named|argument|parameter)|parsing stopped|` +
		`"(?:break|continue)" outside loop|no parent module|relative import climbs)`)
	configuration  = regexp.MustCompile(`(?i)\.(?:cfg|ini|toml|conf)$|^\..*rc(?:\.\w+)?$|[.-]config\.\w+$|config\.(?:json|ya?ml)$|^\.golangci\.|^\.flake8$|^go\.mod$`)
	typeScriptRule = regexp.MustCompile(`^TS\d+$`)
	ruleCode       = regexp.MustCompile(`^[A-Z]+\d+$`)
)

// allowForTool completes a finding with what its tool leaves unsaid.
func (f *Finding) allowForTool() {
	if f.byModel {
		return
	}
	if f.Tool == "" && slices.Contains(golangCILinters, f.Rule) {
		f.Tool = GolangCI
	}
	if f.Tool == "" && typeScriptRule.MatchString(f.Rule) {
		f.Tool = "tsc"
	}
	f.StopsTool = f.StopsTool || f.isStoppingError()
	if strings.HasSuffix(f.File, ".ipynb") {
		f.Fix = Fix{}
		// Python's linters count lines within a cell.
		if f.Tool == ruff || ruleCode.MatchString(f.Rule) {
			f.Line, f.EndLine = 0, 0
		}
	}
}

func (f *Finding) isStoppingError() bool {
	if f.Rule != "" {
		name := f.Rule[strings.LastIndexAny(f.Rule, "./")+1:]
		return stoppingRule.MatchString(name) && !typeError.MatchString(name)
	}
	return stoppingMessage.MatchString(f.Message)
}

// isAboutConfiguration is true of a line of text that blames a tool's settings.
func (f *Finding) isAboutConfiguration() bool {
	return f.Rule == "" && configuration.MatchString(path.Base(f.File))
}

// asReason says why a run with this error is partial.
func (f *Finding) asReason() string { return text.OneLine(f.Place()+": "+f.Message, 200) }

// expect marks a report as partial if the tool counted more findings than were read.
func (r *Report) expect(counted int) {
	if counted > len(r.Findings) {
		reason := fmt.Sprintf("the tool counts %s, and %d could be read",
			text.Count(counted, "finding"), len(r.Findings))
		r.Run = r.Run.And(record.PartialRun(reason))
	}
}
