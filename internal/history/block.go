package history

import (
	"maps"
	"slices"
	"strings"

	"dokimi/internal/diff"
	"dokimi/internal/prose"
	"dokimi/internal/prose/words"
)

// blockReach is how many lines from a comment its diff block may apply.
const blockReach = 30

// BlockProven reports that a comment's diff block was applied close to it: the
// pull request took away all the lines that the block does, and brought all that it brings.
func (s *ThreadChange) BlockProven(block string) bool {
	if s.Blind || !s.To.Exists() {
		return false
	}
	edits := s.Branch.Within(s.Range, blockReach)
	asked, made := blockLines(block), lineChangeOf(edits.Removed(s.Before), edits.Added(s.After))
	// Where a block changes code, its remarks on that code are no part of the fix.
	if code := asked.withoutRemarks(); code.size() > 0 {
		asked = code
	}
	if asked.size() == 0 || asked.minus(made).size() > 0 {
		return false
	}
	// Lines that went with something else in their place were rewritten, not removed.
	return len(asked.added) > 0 || !slices.ContainsFunc(edits.Within(s.Range, 0).Added(s.After), isNewTo(made.added))
}

func isNewTo(added words.Bag) func(string) bool {
	return func(line string) bool { return added[diff.Squeeze(line)] > 0 }
}

// lineChange is the telling lines that a change takes away and brings, white space aside.
type lineChange struct{ removed, added words.Bag }

func blockLines(block string) lineChange {
	old, updated := prose.DiffSides(block)
	return lineChangeOf(diff.Split(old), diff.Split(updated))
}

func lineChangeOf(old, updated diff.Text) lineChange {
	before, after := bagOf(old), bagOf(updated)
	return lineChange{before.Minus(after), after.Minus(before)}
}

func bagOf(text diff.Text) words.Bag { return words.NewBag(tellingLines(text)) }

func tellingLines(text diff.Text) []string {
	var keys []string
	for _, line := range text {
		// A bot stands "// ..." in for the code that it leaves out.
		if key := diff.Squeeze(line); !diff.IsTrivial(key) && !strings.HasPrefix(strings.TrimLeft(key, "/#*"), "...") {
			keys = append(keys, key)
		}
	}
	return keys
}

func (c lineChange) minus(other lineChange) lineChange {
	return lineChange{c.removed.Minus(other.removed), c.added.Minus(other.added)}
}

func (c lineChange) size() int { return c.removed.Size() + c.added.Size() }

func (c lineChange) withoutRemarks() lineChange {
	code := lineChange{maps.Clone(c.removed), maps.Clone(c.added)}
	for _, bag := range []words.Bag{code.removed, code.added} {
		maps.DeleteFunc(bag, func(line string, _ int) bool { return strings.HasPrefix(line, "//") })
	}
	return code
}

// BlockInPlace is BlockProven, and holds a block that only adds lines to its context.
// A guard that came after the call, or in another function, mends nothing.
func (s *ThreadChange) BlockInPlace(block string) bool {
	if !s.BlockProven(block) {
		return false
	}
	asked := blockLines(block)
	if len(asked.removed) > 0 {
		return true
	}
	_, updated := prose.DiffSides(block)
	wanted := tellingLines(diff.Split(updated))
	now := tellingLines(s.After.Slice(s.Edits.CarryRange(s.Range.Grow(blockReach).Intersect(s.Before.All()))))
	if len(wanted) > asked.added.Size() {
		return occurrences(now, wanted) > 0
	}
	// With no context, it is meant to stand just above the commented lines, or among them.
	inPlace := slices.DeleteFunc(slices.Clone(s.Branch.Within(s.Range, 1)), func(edit diff.Edit) bool {
		return edit.Old.Start >= s.Range.End
	})
	return asked.added.Minus(bagOf(inPlace.Added(s.After))).Size() == 0
}
