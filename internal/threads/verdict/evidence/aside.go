package evidence

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"dokimi/internal/diff"
	"dokimi/internal/history"
	"dokimi/internal/prose/words"
)

// This file tells the edits that leave code as the comment found it: those that only
// rename a variable, or change what a call is assigned to, or add a remark such as a TODO.

var (
	callee    = regexp.MustCompile(`(\pL\w+)\s*\(`)
	proseFile = regexp.MustCompile(`(?i)\.(?:md|mdx|markdown|rst|txt|adoc|mediawiki|tex|html)$`)
	reminder  = regexp.MustCompile(`(?m)(?:#|//|/\*|--) ?(?:TODO|FIXME|XXX)\b.*`)
)

// asideTest returns a test for such edits, or nil if any edit may be the answer.
func (t *Thread) asideTest(s *history.ThreadChange) func(diff.Edit) bool {
	// A comment of a few words does not say what it is about.
	const longest, fewestWords = 3, 3
	isAboutOther := t.Request.Naming || t.Request.Explanation || len(t.Request.Suggestions)+len(t.Request.Diffs) > 0
	if isAboutOther || s.Range.Len() > longest {
		return nil
	}
	commented := s.Before.Slice(s.Range).String()
	isCode := strings.ContainsAny(commented, "=(<>[") && !proseFile.MatchString(s.From.Path)
	if !isCode || len(words.Split(t.Request.Prose)) < fewestWords {
		return nil
	}
	a := aside{change: s, said: t.thread.Comment, block: s.Range.Grow(sameBlock), findsFault: t.Request.Complains}
	for _, reply := range t.thread.Replies {
		a.said += "\n" + reply.Body
	}
	isNamed := func(call []string) bool { return words.Count(t.thread.Comment, call[1]) > 0 }
	a.namesCall = slices.ContainsFunc(callee.FindAllStringSubmatch(commented, -1), isNamed)
	return a.holds
}

type aside struct {
	change *history.ThreadChange
	block  diff.Range
	// said is all of the thread, and namesCall says that its comment names a call of the commented lines.
	said      string
	namesCall bool
	// findsFault says that it speaks of what the code does.
	findsFault bool
}

func (a aside) holds(edit diff.Edit) bool {
	if edit.New.Len() > sameBlock {
		return false
	}
	updated := a.change.After.Slice(edit.New)
	if diff.SameButForSpace(a.change.Before.Slice(edit.Old).String(), reminder.ReplaceAllString(updated.String(), "")) {
		return true
	} else if edit.Old.Len() != edit.New.Len() {
		return false
	}
	for i, old := range a.change.Before.Slice(edit.Old) {
		if !a.onlyRenames(old, updated[i]) && !a.keepsCall(old, updated[i]) {
			return false
		}
	}
	return true
}

func (a aside) isSaid(word string) bool { return words.Count(a.said, word) > 0 }

// onlyRenames reports whether two lines differ in nothing but variables that have a new name throughout the block.
func (a aside) onlyRenames(oldLine, newLine string) bool {
	old, updated := words.Tokens(oldLine), words.Tokens(newLine)
	if len(old) != len(updated) {
		return false
	}
	for i := range old {
		isMember, isCalled := i > 0 && old[i-1] == ".", i+1 < len(old) && old[i+1] == "("
		isAssigned := i+1 < len(old) && (old[i+1] == "=" || old[i+1] == ":")
		if old[i] != updated[i] && (isMember || isCalled || !a.isRenamed(old[i], updated[i], isAssigned)) {
			return false
		}
	}
	return true
}

func (a aside) isRenamed(old, updated string, isAssigned bool) bool {
	isName := func(token string) bool { return token[0] == '_' || unicode.IsLetter(rune(token[0])) }
	mayBeAboutName := a.isSaid(updated) || a.isSaid(old) && !a.namesCall && !a.findsFault
	if !isName(old) || !isName(updated) || mayBeAboutName {
		return false
	}
	before := a.change.Before.Slice(a.block).String()
	after := a.change.After.Slice(a.change.Edits.CarryRange(a.block)).String()
	isVariable := isAssigned || words.Count(before, old) > 1
	return isVariable && words.Count(after, old) == 0 && words.Count(before, updated) == 0
}

// assigned finds the value of an assignment, without a remark after it.
var assigned = regexp.MustCompile(`^[^=("']*[^=!<>("'+*/|&-]=([^=].*?)(?:\s(?:#|//)\s.*)?\s*$`)

// keepsCall reports whether two lines assign the same value, and the second has no new word that the thread has.
func (a aside) keepsCall(oldLine, newLine string) bool {
	old, updated := assigned.FindStringSubmatch(oldLine), assigned.FindStringSubmatch(newLine)
	assignsCall := old != nil && updated != nil && strings.Contains(old[1], "(")
	if !a.namesCall || !assignsCall || !diff.SameButForSpace(old[1], updated[1]) {
		return false
	}
	const shortest = 4
	isAsked := func(word string) bool {
		return len(word) >= shortest && words.Count(oldLine, word) == 0 && a.isSaid(word)
	}
	wasObjectedTo := func(word string) bool {
		return words.Count(newLine, word) == 0 && (word == "_" || a.isSaid(word))
	}
	isAnswer := slices.ContainsFunc(words.Split(newLine), isAsked) ||
		slices.ContainsFunc(words.Split(oldLine), wasObjectedTo)
	return !isAnswer
}
