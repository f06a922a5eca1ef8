package verdict

import (
	"errors"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"dokimi/internal/judge"
	"dokimi/internal/prose"
	"dokimi/internal/prose/text"
	"dokimi/internal/record"
)

const kindTask = `Say what kind of review comment this is.

Answer with one JSON object and nothing else. Its key "kind" is one of:
  bug          the code is wrong, or may fail
  design       structure, interfaces, duplication, a simpler way
  performance  time or memory
  security     an attack, or a leak of secrets
  tests        a test is missing, or should change
  docs         documentation, comments, messages for users
  style        naming, layout, spelling, idiom
  question     it asks or remarks, and wants no change
`

func askKind(thread *record.Thread) judge.Question[Ruling] {
	const maxBytes = 3000
	data := struct {
		Path    string `json:"path"`
		Code    string `json:"code"`
		Comment string `json:"comment"`
	}{Path: thread.Path, Comment: text.Cut(prose.Parse(thread.Comment).Markdown(), maxBytes)}
	if thread.Code != nil {
		data.Code = thread.Code.Before.Text
	}
	return judge.Question[Ruling]{Task: kindTask, Data: data, Parse: parseKind}
}

func parseKind(answer gjson.Result) (Ruling, error) {
	kind := strings.ToLower(answer.Get("kind").Str)
	if !slices.Contains(record.Kinds, kind) {
		return Ruling{}, errors.New(`the answer names no known "kind": ` + text.OneLine(answer.Raw, 80))
	}
	return Ruling{Kind: kind}, nil
}
