package verdict_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"dokimi/internal/gittest"
	"dokimi/internal/record"
	"dokimi/internal/threads/verdict"
)

const (
	unsafeLine = "    data = eval(request.body)\n"
	loader     = "def load_order(request):\n    check_token(request.headers)\n" +
		unsafeLine + "    log.info('loaded')\n    return Order(data)\n"
)

var handlers = gittest.Numbered(1, 30) + loader + gittest.Numbered(31, 60)

// TestWhatAPersonWouldNeverGetWrong tries each history with several wordings, and with a
// commit that looks like an answer: it comes at once, and speaks of the review.
func TestWhatAPersonWouldNeverGetWrong(t *testing.T) {
	objections := []string{
		"`eval` on user input is unsafe; use `json.loads`.",
		"Please don't call eval here, it runs the request as code.",
		"`eval(request.body)` lets anybody run code.", "This is a security hole.",
	}
	commit := func(files gittest.Files) func(*gittest.PR) string {
		return func(p *gittest.PR) string { return p.Commit(files) }
	}
	edit := func(pairs ...string) func(*gittest.PR) string {
		return commit(gittest.Files{file: strings.NewReplacer(pairs...).Replace(handlers)})
	}
	fix, neighbour := edit("eval(", "json.loads("), edit("'loaded'", "'order loaded'")
	unrelated := commit(gittest.Files{"README": "shop, with a new line\n"})
	forcedAway := func(isLost bool, after func(*gittest.PR) string) func(*gittest.PR) string {
		return func(p *gittest.PR) string {
			cited := fix(p)
			p.Git("reset", "--hard", "HEAD^")
			if isLost {
				p.Lose(cited)
			}
			after(p)
			return cited
		}
	}
	for name, c := range map[string]struct {
		comments []string
		// In a reply, SHA stands for the commit that the history returns.
		replies []string
		history func(*gittest.PR) string
		want    record.Outcome
	}{
		"cited, and there": {objections, []string{"Fixed in SHA."}, fix, record.Fixed},
		"cited, and lost": {
			objections, []string{"Fixed in SHA.", "Good catch, thanks! Done in SHA"},
			forcedAway(true, unrelated), record.Ignored,
		},
		"cited, and left behind": {
			objections, []string{"Fixed in SHA."}, forcedAway(false, unrelated), record.Reverted,
		},
		"left behind, and other work came": {
			objections, []string{"Fixed in SHA."}, forcedAway(false, neighbour), record.Reverted,
		},
		"lost, and other work in the file": {
			objections, []string{"Fixed in SHA."}, forcedAway(true, edit("step(58)", "other()")), record.Ignored,
		},
		"left behind, and made again": {
			objections, []string{"Fixed in SHA."}, forcedAway(false, edit("eval(", "json.loads( ")), record.Fixed,
		},
		"cited, in another file": {
			objections, []string{"Fixed in SHA."},
			commit(gittest.Files{"gateway.py": "reject_unless_signed()\n"}), record.Fixed,
		},
		"only claimed": {objections, []string{"Done, thanks!", "Good catch, will fix."}, unrelated, record.Ignored},
		"moved with its function": {
			objections, nil,
			commit(gittest.Files{
				file: strings.Replace(handlers, loader, "", 1), "orders.py": "import log\n\n" + loader,
			}),
			record.Ignored,
		},
		"moved, and an import left in its place": {
			objections, nil,
			commit(gittest.Files{
				file: strings.Replace(handlers, loader, "from orders import load_order\n", 1), "orders.py": loader,
			}),
			record.Ignored,
		},
		"moved into a helper": {
			objections, nil, commit(gittest.Files{
				file:      strings.Replace(handlers, unsafeLine, "    data = parse(request)\n", 1),
				"util.py": "def parse(request):\n" + unsafeLine + "    return data\n",
			}), record.Ignored,
		},
		"moved, as its file is split up": {
			objections, nil, commit(gittest.Files{
				file: gittest.Gone, "a.py": gittest.Numbered(1, 20),
				"b.py": gittest.Numbered(41, 60), "c.py": "class Orders:\n  pass\n" + loader,
			}), record.Ignored,
		},
		"its variable renamed": {objections, nil, edit("data", "payload"), record.Ignored},
		"its argument renamed": {objections, nil, edit("request", "req"), record.Ignored},
		"a type added":         {objections[:3], nil, edit("data =", "data: dict ="), record.Ignored},
		"a remark added": {
			objections[:3], nil, edit("body)", "body)  # the order"), record.Ignored,
		},
		"a TODO added": {
			objections, nil, edit("body)", "body)  # TODO: eval is unsafe"), record.Ignored,
		},
		"a fault of a variable that is renamed": {
			[]string{"`data` can be empty, and then this crashes."}, nil, edit("data", "payload"), record.Ignored,
		},
		"left behind, and a variable renamed": {
			objections, []string{"Fixed in SHA."}, forcedAway(false, edit("data", "payload")), record.Reverted,
		},
		"claimed, and missed by the reviewer": {
			objections, []string{"Done.\nreviewer: I don't see it, did you forget to push?"}, neighbour, record.Ignored,
		},
		"renamed as asked": {
			[]string{"`data` is vague.", "Can this get a better name?", "Call it `payload`."},
			nil, edit("data", "payload"), record.Fixed,
		},
		"the call made safe": {
			objections, nil, edit("body)", "body, {'__builtins__': None})"), record.Fixed,
		},
		"another argument given": {
			[]string{"`eval` gets the wrong thing here."}, nil, edit("request.body", "request.headers"), record.Fixed,
		},
		"something lesser": {objections, []string{
			"I added a log line for now; the real fix will come in a follow-up PR.",
			"Updated the message as a stopgap. A proper fix needs a parser, I'll do that later.",
			"Changed the log text. I will replace the call itself in a separate PR.",
			"Only reworded the log here, the actual fix is tracked in #88.",
		}, neighbour, record.Deferred},
		"done, and more to come": {
			objections, []string{"Done. I'll add tests in a follow-up.", "Fixed, we can revisit the parser later."},
			fix, record.Fixed,
		},
		"nothing asked": {[]string{
			"Nice, much cleaner than before!", "Ha, this brings back memories 😄",
			"lol, the classic", "For context: this mirrors what the old importer did.",
			"Note to other reviewers: this is only reached from the admin page.",
			"TIL that this works on bytes.", "I love how short this got.",
		}, nil, unrelated, record.NoRequest},
		"a question answered": {
			[]string{"Where does the body come from?", "Out of curiosity, is this ever called with an empty body?", "What does this return for a list?"},
			[]string{"The gateway builds it, so it is never empty.", "No, the router rejects those first.\nreviewer: Ah, I see, thanks."},
			unrelated, record.NoRequest,
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := gittest.New(t, gittest.Files{"README": "shop\n"}).OpenPR(gittest.Files{file: handlers})
			p.Comment(file, "eval(", "")
			p.Now = p.Now.Add(-21 * time.Hour)
			cited := c.history(p)
			p.Git("commit", "--allow-empty", "-m", "Address review comments")
			p.Squash()
			thread, repo := p.Anchored()[0], p.Open()
			if c.replies == nil {
				c.replies = []string{""}
			}
			for _, thread.Comment = range c.comments {
				for _, replies := range c.replies {
					thread.Replies = repliesOf(strings.ReplaceAll(replies, "SHA", cited[:7]), thread.CreatedAt)
					got := verdict.Examine(repo, []record.Thread{thread}, verdict.Options{Rule: verdict.RuleEvidence, Window: 5}).Finish(nil)[0]
					if got.Outcome != c.want {
						t.Errorf("%q, %q: %s, want %s; %s",
							thread.Comment, replies, got.Outcome, c.want, weights(got.Verdict))
					}
				}
			}
		})
	}
}

func repliesOf(lines string, at record.Optional) []record.Reply {
	var replies []record.Reply
	for line := range strings.Lines(lines) {
		reply := record.Reply{Author: "author", Body: line, CreatedAt: at}
		if body, found := strings.CutPrefix(line, "reviewer: "); found {
			reply.Author, reply.Body = "reviewer", body
		}
		replies = append(replies, reply)
	}
	return replies
}

func weights(v record.Verdict) string {
	var all []string
	for _, e := range v.Evidence {
		all = append(all, fmt.Sprintf("%s %+.1f", e.Kind, e.Weight))
	}
	return strings.Join(all, ", ")
}
