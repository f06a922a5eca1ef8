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

// This file tells the edits that leave a call as the comment found it: those that
// only rename a variable, or change what the call is assigned to, or a remark after it.

var callee = regexp.MustCompile(`(\pL\w+)\s*\(`)

// asideTest returns a test for such edits, or nil if any edit may be the answer.
func (t *Thread) asideTest(s *history.ThreadChange) func(diff.Edit) bool {
	const longest = 3
	isAboutOther := t.Request.Naming || t.Request.Explanation || len(t.Request.Suggestions)+len(t.Request.Diffs) > 0
	if isAboutOther || t.Exchange.Stance.Acts() || s.Range.Len() > longest {
		return nil
	}
	calls := callee.FindAllStringSubmatch(s.Before.Slice(s.Range).String(), -1)
	if len(calls) == 0 {
		return nil
	}
	said := t.thread.Comment
	for _, reply := range t.thread.Replies {
		said += "\n" + reply.Body
	}
	a := aside{change: s, said: said, block: s.Range.Grow(sameBlock)}
	a.namesCall = slices.ContainsFunc(calls, func(call []string) bool { return words.Count(t.thread.Comment, call[1]) > 0 })
	return a.holds
}

type aside struct {
	change *history.ThreadChange
	block  diff.Range
	// said is all of the thread, and namesCall says that its comment names a call of the commented lines.
	said      string
	namesCall bool
}

func (a aside) holds(edit diff.Edit) bool {
	if edit.Old.Len() != edit.New.Len() || edit.Old.Len() > sameBlock {
		return false
	}
	updated := a.change.After.Slice(edit.New)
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
	if !isName(old) || !isName(updated) || a.isSaid(updated) || a.isSaid(old) && !a.namesCall {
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
	if !a.namesCall || old == nil || updated == nil || !strings.Contains(old[1], "(") || !diff.SameButForSpace(old[1], updated[1]) {
		return false
	}
	const shortest = 4
	isAsked := func(word string) bool {
		return len(word) >= shortest && words.Count(oldLine, word) == 0 && a.isSaid(word)
	}
	wasObjectedTo := func(word string) bool { return words.Count(newLine, word) == 0 && (word == "_" || a.isSaid(word)) }
	return !slices.ContainsFunc(words.Split(newLine), isAsked) && !slices.ContainsFunc(words.Split(oldLine), wasObjectedTo)
}
