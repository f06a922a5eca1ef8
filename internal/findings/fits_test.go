package findings

import (
	"testing"

	"dokimi/internal/diff"
	"dokimi/internal/record"
)

func TestFits(t *testing.T) {
	file := diff.NewFile("def pay(text):\n    amount = float(text)\n    if amount > limit:\n        refuse(amount)\n    return charge(card, amount)\n")
	for _, c := range []struct {
		line       int
		suggestion string
		want       bool
	}{
		{2, "    amount = Decimal(text)", true},
		{2, "    check(text)\n    amount = Decimal(text)", true},
		{2, "", true},
		{2, "amount = Decimal(text)", false},
		{2, "    amount = Decimal(text", false},
		{2, "    Use a decimal type here.", false},
		{2, "    amount = Decimal(text)\n    ...", false},
		{2, "    amount = Decimal(text)\n    if amount > limit: pass", false},
		{2, "    return charge(card, amount, currency)", false},
		{2, "    use a decimal type here", false},
		{2, "    `amount = Decimal(text)`", false},
		{2, "    amount = Decimal('1.0)", false},
		{2, "    amount = Decimal(f'{text}')  # it's exact", true},
		{2, "    check(text)\n        amount = Decimal(text)", false},
		{2, "    check(text)\n  amount = Decimal(text)", false},
		{2, "    amount = Decimal(\n        text\n    )", true},
		{2, "    try:\n        amount = float(text)", false},
		{2, "    try:\n        amount = float(text)\n    except ValueError:\n        amount = 0", true},
		{3, "    check(amount)", false},
		{4, "", false},
		{9, "x", false},
	} {
		if got := Fits(c.suggestion, file, diff.Span(0, c.line)); got != c.want {
			t.Errorf("%q on line %d fits: %t", c.suggestion, c.line, got)
		}
	}
}

func TestAFixIsCountedAfterAByteOrderMark(t *testing.T) {
	file := diff.NewFile("\ufefflet a\nlet b\n")
	for _, c := range []struct {
		line int
		edit Edit
		want string
		safe bool
	}{
		{1, Edit{Position{1, 1}, Position{1, 4}, "const"}, "const a\n", false},
		{2, Edit{Position{0, 7}, Position{0, 10}, "const"}, "const b\n", false},
		{2, Edit{Position{2, 1}, Position{2, 4}, "const"}, "const b\n", true},
	} {
		got, safe := Fix{Unit: UTF16, Edits: []Edit{c.edit}}.Suggest(record.Finding{Line: record.Line(c.line)}, file)
		if *got.Suggestion != c.want || safe != c.safe {
			t.Errorf("%+v gives %q, safe: %t", c.edit, *got.Suggestion, safe)
		}
	}
}
