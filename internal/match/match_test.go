package match

import (
	"math"
	"testing"
)

func pairOf(a, b, code string) Pair {
	return Pair{A: Prepare(Remark{Message: a, Code: code}), B: Prepare(Remark{Message: b, Code: code})}
}

const boilerplate = "_⚠️ Potential issue_ | _🟠 Major_\n![high](https://example.invalid/high.svg)\n" +
	"<details>\n<summary>Prompt for agents</summary>\n\n```\nIn the file, carefully verify each finding against the current code.\n```\n</details>\n"

func TestRepeats(t *testing.T) {
	for _, c := range []struct {
		a, b string
		same bool
	}{
		{"`user` may be nil here, and is dereferenced.", "Possible nil dereference of `user`.", true},
		{"`user` may be nil here, and is dereferenced.", "`user` is a misleading name for a list.", false},
		{boilerplate + "The loop skips the last row.", boilerplate + "Passwords are logged.", false},
		{boilerplate + "The loop skips the last row.", "This loop skips its last row", true},
		{"Соединение с базой данных не закрывается после запроса.", "После запроса соединения с базой данных не закрываются.", true},
		{"Это не работает для пустого списка.", "Это не нужно для старых версий.", false},
		{"数据库连接没有关闭，会造成资源泄漏。", "没有关闭数据库连接，导致资源泄漏", true},
		{"这里应该添加单元测试。", "这里应该使用常量。", false},
	} {
		model := Shipped().Repeat
		if score := model.Score(pairOf(c.a, c.b, "")); score >= model.Same != c.same {
			t.Errorf("%q and %q score %.1f", c.a, c.b, score)
		}
	}
}

func TestASuggestionIsReadAsItsChange(t *testing.T) {
	const code, suggestion = "total = price * count\n", "```suggestion\ntotal = Decimal(price) * count\n```"
	model := Shipped().Credit
	for finding, want := range map[string]bool{"Money should be a Decimal.": true, "Add a changelog entry.": false, "x": false} {
		if score := model.Score(pairOf(suggestion, finding, code)); score >= model.Same != want {
			t.Errorf("%q scores %.1f", finding, score)
		}
	}
}

func TestWording(t *testing.T) {
	for texts, want := range map[[2]string]Wording{
		{"Line too long (91 > 88)", "line too long (120 > 88)."}:   SameSentence,
		{"'os' is unused", "'sys' is unused"}:                      OtherSubject,
		{"left is unused", "right is unused"}:                      OtherSubject,
		{"It isn't closed, it's lost", "It isn't shut, it's lost"}: OwnWords,
	} {
		if got := pairOf(texts[0], texts[1], "left, right = pair\n").Wording(); got != want {
			t.Errorf("%q have the wording %d, want %d", texts, got, want)
		}
	}
}

func FuzzScore(f *testing.F) {
	f.Add("A `b`\n```diff\n-c\n+d\n```", "<details>\n日本語ABC")
	f.Fuzz(func(t *testing.T, a, b string) {
		if score := Shipped().Credit.Score(pairOf(a, b, a)); math.IsNaN(score) {
			t.Error("the score is no number")
		}
	})
}

func TestCredit(t *testing.T) {
	for _, c := range []struct {
		comment, finding string
		credited         bool
	}{
		{"qry -> query", "qry -> query", true},
		{"Floats lose cents; use `Decimal`.", "A float loses cents here. Parse the amount as a `Decimal`.", true},
		{"Five minutes is too long to keep a customer waiting.", "Finish this TODO before merging.", false},
		{"I think this isn't needed.", "This is not needed, please remove it or rename it.", false},
	} {
		const code = "qry = fetch(timeout=300)  # TODO\n"
		pair := Pair{
			A: Prepare(Remark{Message: c.comment, Code: code}), B: Prepare(Remark{Message: c.finding, Code: code}),
		}
		if score := Shipped().CreditScore(pair); (score >= Shipped().Credit.Same) != c.credited {
			t.Errorf("%q scores %.2f for %q", c.finding, score, c.comment)
		}
	}
}
