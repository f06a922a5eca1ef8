package prose

import (
	"slices"
	"strings"
	"testing"

	"dokimi/internal/record"
)

func TestStance(t *testing.T) {
	for want, threads := range map[Stance][]string{
		Done: {
			"Done", "Erledigt.", "已修复", "Corrigé.", "修正しました", "Good catch, fixed.",
			"I've factored it out.", "Renamed it, anything else?",
			"I'd rather not. | R: Please. | Fine, changed.", "Done. | R: Looks good as it is.",
			"> won't fix\n\nFixed after all.", "Not a big deal, but I've removed it.",
		},
		Promised: {"Will do.", "I'll look into it", "Sure, I will rename it."},
		Agreed:   {"Oops.", "You're right.", "Yes"},
		Declined: {
			"This is intentional.", "I'd prefer to keep it.", "Won’t fix", "By design.",
			"> Fixed?\n\nNo, let's leave it.", "Done. | Sorry, on reflection I'd rather keep the old way.",
		},
		Deferred:  {"Let's do that in a separate PR.", "Out of scope here.", "Fixed in #99."},
		Objected:  {"I don't think so.", "Good point, but it would be slower."},
		Withdrawn: {"R: Never mind.", "It is a set. | R: Ah, you're right."},
		Unread:    {"🙈", "这个要看上下文", "```\ndone\n```", "~~Done~~"},
		Discussed: {
			"Not fixed yet.", "I haven't fixed it.", "Is this fixed?", "This is not intentional.",
			"If I removed it, what then",
		},
	} {
		for _, replies := range threads {
			thread := record.Mined{Reviewer: "reviewer", PR: record.PRRef{Number: 1, Author: "author"}}
			for body := range strings.SplitSeq(replies, " | ") {
				reply := record.Reply{Author: "author", Body: body}
				if rest, found := strings.CutPrefix(body, "R: "); found {
					reply = record.Reply{Author: "reviewer", Body: rest}
				}
				thread.Replies = append(thread.Replies, reply)
			}
			if got := ReadReplies(&thread).Stance; got != want {
				t.Errorf("%q has the stance %d, want %d", replies, got, want)
			}
		}
	}
}

func TestTone(t *testing.T) {
	for comment, want := range map[string]Tone{
		"Nice!": Remark, "Thanks. eval is unsafe here.": Statement, "Nice, but it leaks.": Statement,
		"Nice! Please add a test.": Demand, "Good catch, remove it.": Demand,
		"What does this do?": Question, "Could we inline this?": Demand, "s/old/new/": Demand, "This leaks.": Statement,
	} {
		if got := ReadRequest(comment).Tone; got != want {
			t.Errorf("%q has the tone %d, want %d", comment, got, want)
		}
	}
}

func TestRequestTakesCodeApart(t *testing.T) {
	r := ReadRequest("Use `max_len` or maxSize.\r\n> `quoted`\r\n````suggestion\r\n```\r\nx\r\n````\r\n<details>\r\n`boilerplate`\r\n</details>")
	if !slices.Equal(r.Names, []string{"maxSize", "max_len"}) || !slices.Equal(r.Suggestions, []string{"```\nx\n"}) {
		t.Errorf("names %q, suggestions %q", r.Names, r.Suggestions)
	}
}

func FuzzRead(f *testing.F) {
	f.Add("Nice, but `x`?\n```suggestion\ny\n```")
	f.Add("- a\n\t1. `b`\n\t\t> c\\\n\t<!-- d\n-->~~e~~ <details>")
	f.Fuzz(func(t *testing.T, body string) {
		if slices.Contains(ReadRequest(body).Names, "") {
			t.Error("an empty name")
		}
		if ReadReplies(&record.Mined{Replies: []record.Reply{{Body: body}}}).Stance == Silent {
			t.Error("a reply counts as silence")
		}
	})
}
