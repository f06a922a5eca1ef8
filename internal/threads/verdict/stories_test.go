package verdict_test

import (
	"fmt"
	"strings"
	"time"

	"dokimi/internal/gittest"
	"dokimi/internal/marker"
	"dokimi/internal/record"
)

const (
	file   = "shop.py"
	target = "total = price * count"
	fixed  = "total = round(price * count)"
)

var (
	content = gittest.Numbered(1, 40) + target + "\n" + gittest.Numbered(41, 80)
	suggest = "```suggestion\n" + fixed + "\n```"

	noLonger    = marker.Marker{Key: "a", Fixed: true}.Append("This was silenced in the code, and so is no longer reported as of 1234abcd.")
	standsAgain = marker.Marker{Key: "b", Back: true}.Append("This stands again as of 5678abcd: it is reported again.")
)

// story is a review of one line, from the comment to just before the merge.
type story struct {
	name    string
	comment string
	replies []string
	then    func(*gittest.PR, *record.Thread)
	want    record.Outcome
	// evidence must be among the verdict's, or with a - in front must not.
	evidence string
}

func replace(old, updated string) func(*gittest.PR, *record.Thread) {
	return func(p *gittest.PR, _ *record.Thread) { p.Replace(file, old, updated) }
}

// forcePush amends the reviewed commit, and loses it.
func forcePush(old, updated string) func(*gittest.PR, *record.Thread) {
	return func(p *gittest.PR, thread *record.Thread) {
		p.Replace(file, old, updated, "--amend")
		p.Lose(string(thread.Commit))
	}
}

var farAway = replace("step(75)", "other()")

var stories = []story{
	{"suggestion applied", suggest, nil, replace(target, fixed), record.Fixed, "suggestion_applied"},
	{"suggestion applied after a refusal", suggest, []string{"I'd rather keep it."}, replace(target, fixed), record.Fixed, "suggestion_applied"},
	{"suggestion adapted", suggest, nil, replace(target, "total = round(price * count, 2)"), record.Fixed, "proposal_added"},
	{"suggestion not taken", suggest, nil, farAway, record.Ignored, "suggestion_not_applied unchanged"},
	{"suggestion in a reply", "Hm.", []string{"reviewer: " + suggest}, replace(target, fixed), record.Fixed, "suggestion_applied"},
	{"suggestion applied and then dropped", suggest, nil, func(p *gittest.PR, _ *record.Thread) {
		p.Replace(file, target, fixed)
		p.Replace(file, fixed, "send(invoice)")
	}, record.Fixed, "proposal_added -fix_undone"},
	{"line edited", "This loses cents.", nil, replace(target, fixed), record.Fixed, "lines_changed"},
	{"line removed", "Unused, remove it.", nil, replace(target+"\n", ""), record.Fixed, "removed_as_asked"},
	{"guard added", "Guard against a negative `count`.", nil, replace(target, "guard(count)\n"+target), record.Fixed, "changed_nearby words_echoed"},
	{"file deleted", "This file is not needed.", nil, func(p *gittest.PR, _ *record.Thread) {
		p.Commit(gittest.Files{file: gittest.Gone})
	}, record.Fixed, "file_deleted"},
	{"changed in the same round", "This loses cents.", nil, func(p *gittest.PR, _ *record.Thread) {
		p.Now = p.Now.Add(-21 * time.Hour)
		p.Replace(file, target, fixed)
	}, record.Fixed, ""},
	{"changed long after a discussion", "Why a product?", []string{"The price is for one piece."}, func(p *gittest.PR, t *record.Thread) {
		farAway(p, t)
		p.Replace(file, target, "send(invoice)")
	}, record.NoRequest, "question reply_discussed"},
	{"fixed in another file", "Please define `TAX_RATE` somewhere.", []string{"Done."}, func(p *gittest.PR, _ *record.Thread) {
		p.Commit(gittest.Files{"rates.py": "TAX_RATE = 20\n"})
	}, record.Fixed, "names_changed_elsewhere reply_done"},
	{"test added", "Please add a test for `total_of`.", []string{"Added one."}, func(p *gittest.PR, _ *record.Thread) {
		p.Commit(gittest.Files{"test_shop.py": "assert total_of(2, 3) == 6\n"})
	}, record.Fixed, "-claim_without_change"},
	{"fixed as the author proposed", "This loses cents.", []string{"I'll use `round`."}, replace(target, fixed), record.Fixed, "reply_promised"},

	{"only a neighbour changed", "This loses cents.", nil, replace("step(42)", "other()"), record.Ignored, "changed_nearby change_shares_nothing"},
	{"a fitting change nearby", "Say why cents are lost.", nil, replace("step(42)", "# cents are lost by law\nstep(42)"), record.Fixed, "changed_nearby words_echoed"},
	{"a neighbour changed, and done", "This loses cents.", []string{"Fixed."}, replace("step(42)", "other()"), record.Fixed, "reply_done"},
	{"indented", "This loses cents.", nil, replace(target, "    "+target), record.Ignored, "unchanged"},
	{"indented as asked", "Wrong indentation.", nil, replace(target, "    "+target), record.Fixed, "lines_changed"},
	{"line endings changed", "This loses cents.", nil, replace(content, strings.ReplaceAll(content, "\n", "\r\n")), record.Ignored, "unchanged"},
	{"moved", "This loses cents.", nil, replace(content, target+"\n"+gittest.Numbered(1, 80)), record.Ignored, ""},
	{"moved as asked", "Move this to the top.", nil, replace(content, target+"\n"+gittest.Numbered(1, 80)), record.Fixed, "lines_changed"},
	{"renamed", "This loses cents.", nil, rename, record.Ignored, "unchanged"},
	{"renamed as asked", "Please rename this file.", nil, rename, record.Fixed, "lines_changed"},
	{"formatted by a bot", "This loses cents.", nil, func(p *gittest.PR, _ *record.Thread) {
		asBot(p, target, "total = (price * count)")
	}, record.Ignored, "unchanged"},
	{"fixed, then formatted by a bot", "Check that `price` is set.", []string{"Done."}, func(p *gittest.PR, _ *record.Thread) {
		p.Replace(file, target, "assert price!=''\n"+target)
		asBot(p, "assert price!=''", `assert price != ""`)
	}, record.Fixed, "changed_nearby"},
	{"amended, then formatted by a bot", "This loses cents.", nil, func(p *gittest.PR, _ *record.Thread) {
		p.Replace(file, "step(2)\n", "", "--amend")
		asBot(p, target, "total = (price * count)")
	}, record.Ignored, "unchanged"},
	{"suggestion applied by a bot", suggest, nil, func(p *gittest.PR, _ *record.Thread) { asBot(p, target, fixed) }, record.Fixed, "suggestion_applied"},
	{"moved to another file", "This loses cents.", nil, func(p *gittest.PR, _ *record.Thread) {
		p.Commit(gittest.Files{file: gittest.Numbered(1, 80), "other.py": "pass\n" + target + "\n"})
	}, record.Ignored, "changed_aside"},
	{"only its variable is renamed", "This loses cents.", nil, func(p *gittest.PR, t *record.Thread) {
		t.Line, t.Hunk = 40, ""
		p.Replace(file, "step(40)", "sum = step(40)", "--amend")
		t.Commit = record.Optional(p.Head())
		p.Replace(file, "sum =", "amount =")
	}, record.Ignored, "changed_aside -lines_changed"},
	{"only claimed", "This loses cents.", []string{"Done."}, func(p *gittest.PR, _ *record.Thread) {
		p.Commit(gittest.Files{"README": "a shop\n"})
	}, record.Ignored, "claim_without_change"},
	{"cited", "This loses cents.", nil, func(p *gittest.PR, t *record.Thread) {
		t.Reply = record.Optional("Fixed in " + p.Commit(gittest.Files{"other.py": "import decimal\n"}))
	}, record.Fixed, "cited_fix_merged"},
	{"cited, and taken out again", "This loses cents.", nil, func(p *gittest.PR, t *record.Thread) {
		t.Reply = record.Optional("Fixed in " + p.Commit(gittest.Files{"other.py": "import decimal\n"}))
		p.Commit(gittest.Files{"other.py": "pass\n", "README": "a shop\n"})
	}, record.Reverted, "fix_undone"},
	{"cited, and no text in the merge", "This loses cents.", nil, func(p *gittest.PR, t *record.Thread) {
		t.Reply = record.Optional("Fixed in " + p.Commit(gittest.Files{"other.py": "import decimal\n"}))
		p.Commit(gittest.Files{"other.py": "\x00binary"})
	}, record.Fixed, "reply_done -cited_fix_merged -fix_undone"},
	{"amended, fixed and undone", "This loses cents.", nil, func(p *gittest.PR, _ *record.Thread) {
		p.Replace(file, "step(2)\n", "", "--amend")
		p.Replace(file, target, fixed)
		p.Replace(file, fixed, target)
	}, record.Reverted, "fix_undone"},
	{"split into new commits", "This loses cents.", nil, func(p *gittest.PR, _ *record.Thread) {
		p.Replace(file, target+"\n", "", "--amend")
		p.Commit(gittest.Files{file: content + "last()\n"})
	}, record.Ignored, "unchanged"},
	{"the change answers the thread below", "This loses cents.", nil, func(p *gittest.PR, _ *record.Thread) {
		p.Comment(file, "step(41)", "Call `other` here.")
		p.Replace(file, "step(41)", "other()\nother()")
	}, record.Ignored, "unchanged"},
	{"last commit", "This loses cents.", []string{"Done."}, func(*gittest.PR, *record.Thread) {}, record.Ignored, "nothing_followed"},
	{"done, with nothing but an empty commit", "This loses cents.", []string{"Done."}, func(p *gittest.PR, _ *record.Thread) {
		p.Commit(nil)
	}, record.Ignored, "nothing_followed"},
	{"done, in a file that is no text", "Update the picture too.", []string{"Done."}, func(p *gittest.PR, _ *record.Thread) {
		p.Commit(gittest.Files{"shop.png": "\x00picture"})
	}, record.Fixed, "-nothing_followed"},
	{"done, in a file after many that are no text", "Add `guard_total`.", []string{"Done."}, func(p *gittest.PR, _ *record.Thread) {
		files := gittest.Files{"util.py": "def guard_total(): pass\n"}
		for n := range 40 {
			files[fmt.Sprintf("assets/%d.png", n)] = fmt.Sprint("\x00", n)
		}
		p.Commit(files)
	}, record.Fixed, "names_changed_elsewhere"},
	{"resolved is only a hint", "This loses cents.", nil, func(p *gittest.PR, t *record.Thread) {
		t.Resolved = new(true)
		farAway(p, t)
	}, record.Ignored, ""},
	{"a bot's comment, with work around it", "Possible overflow.", nil, func(p *gittest.PR, t *record.Thread) {
		t.Bot = true
		p.Replace(file, "step(41)", "other()\nstep(41)")
	}, record.Ignored, "by_bot changed_nearby"},

	{"declined, though the line changed", "This loses cents.", []string{"That's intentional."}, replace(target, "total = price * amount"), record.Declined, "reply_declined"},
	{"refusal taken back", "This loses cents.", []string{"Won't fix.", "reviewer: It must be exact.", "OK, done."}, replace(target, fixed), record.Fixed, "reply_done"},
	{"argued against", "Round this.", []string{"I don't think that is needed.", "reviewer: Ok."}, farAway, record.Declined, "reply_discussed reviewer_withdrew"},
	{"pressed, and made", "Call `round` here.", []string{"Hm, why?", "reviewer: Please do, we lose cents."}, replace(target, fixed), record.Fixed, ""},
	{"withdrawn", "Round this.", []string{"reviewer: Never mind, I misread."}, replace("step(41)", "other()"), record.Declined, "reviewer_withdrew"},
	{"agreed, and forgotten", "Round this.", []string{"Good catch!"}, farAway, record.Ignored, "claim_without_change reply_wording"},
	{"deferred", "Round this.", []string{"Good point, I'll do it in a follow-up."}, replace("step(41)", "other()"), record.Deferred, "reply_deferred"},
	{"only the reviewer replies", "Round this.", []string{"reviewer: Fixed.", "reviewer: Fixed now."}, func(*gittest.PR, *record.Thread) {}, record.Ignored, "reply_done"},
	{"only our bot replies, as another account", "Round this.", []string{noLonger, standsAgain}, byBot(farAway), record.Ignored, "-reply_discussed -reply_wording"},
	{"only our bot replies, as the reviewer", "Round this.", []string{"reviewer: " + noLonger}, byBot(farAway), record.Ignored, "-reply_wording"},
	{"a refusal after our bot's reply", "Round this.", []string{noLonger, "Won't fix."}, byBot(farAway), record.Declined, "reply_declined"},
	{"a bot's claim in its own comment", "Round this.\n\n✅ Addressed in commit abc1234", nil, byBot(func(*gittest.PR, *record.Thread) {}), record.Ignored, "reply_done"},
	{"praise", "Nice, I like this!", nil, replace(target, fixed), record.NoRequest, "remark"},

	{"undone by a later commit", "This loses cents.", []string{"Done."}, func(p *gittest.PR, _ *record.Thread) {
		p.Replace(file, target, fixed)
		p.Replace(file, fixed, target)
	}, record.Reverted, "fix_made fix_undone"},

	{"force-pushed with the fix", "This loses cents.", nil, forcePush(target, fixed), record.Fixed, "lines_changed"},
	{"force-pushed with the suggestion", suggest, nil, forcePush(target, fixed), record.Fixed, "suggestion_applied"},
	{"force-pushed without it", "This loses cents.", nil, forcePush("step(2)\n", ""), record.Ignored, "unchanged"},
	{"force-pushed and renamed", "This loses cents.", nil, func(p *gittest.PR, t *record.Thread) {
		forcePush(target, fixed)(p, t)
		rename(p, t)
	}, record.Fixed, "lines_changed"},
	{"force-pushed, with no hunk recorded", "This loses cents.", nil, func(p *gittest.PR, t *record.Thread) {
		t.Hunk, t.Outdated = "", new(true)
		forcePush(target, fixed)(p, t)
	}, record.Fixed, "commit_missing lines_changed"},
	{"the merged file is binary", "This loses cents.", nil, func(p *gittest.PR, _ *record.Thread) {
		p.Commit(gittest.Files{file: "\x00binary"})
	}, record.Unknown, "unreadable"},

	{"done on purpose", "Why a product?", []string{"Done on purpose, callers pass expressions."}, replace("step(42)", "other()"), record.Declined, "reply_declined base_rate"},
	{"added on purpose", "Remove this.", []string{"I added this on purpose."}, replace("step(42)", "other()"), record.Declined, "reply_declined -reply_wording"},
	{"only a TODO", "Round this.", []string{"Added a TODO, will fix in a follow-up PR."}, replace("step(42)", "other()"), record.Deferred, "reply_deferred"},
	{"for another day", "In a separate PR we could round this.", nil, replace("step(50)", "other()"), record.Deferred, ""},
	{"praise before a complaint", "Looks good except for the off-by-one.", nil, replace(target, fixed), record.Fixed, "-remark changed_next"},
	{"thanks before a complaint", "Thanks. This drops the last row.", nil, replace(target, fixed), record.Fixed, "-remark"},
	{"a path is no sed command", "Nice, I like the layout of tests/unit.", nil, farAway, record.NoRequest, "remark"},
	{"argued, and then made", "Call `round` here.", []string{"I don't think that is needed."}, replace(target, fixed), record.Fixed, "reply_discussed new_names_added"},
	{"an emoji", "This loses cents.", []string{"🙈"}, replace(target, fixed), record.Fixed, ""},
	{"done, in Chinese", "这里会丢失精度", []string{"已修改"}, replace("step(42)", "other()"), record.Fixed, "reply_done"},
	{"fixed by a coding agent", "This loses cents.", []string{"@helper please fix this"}, func(p *gittest.PR, _ *record.Thread) {
		asBot(p, target, fixed)
	}, record.Fixed, "lines_changed -unchanged"},
	{"a class is to be renamed, and its file only moves", "Please rename the class `Shop`.", nil, rename, record.Ignored, "-lines_changed"},
	{"only the test that was asked for", "Please add a test for this.", []string{"Fixed."}, func(p *gittest.PR, _ *record.Thread) {
		p.Commit(gittest.Files{"test_shop.py": "assert bill(2, 3) == 6\n"})
	}, record.Fixed, "-claim_without_change unchanged"},
	{"documented elsewhere", "The manual should explain how cents are rounded.", []string{"Done."}, func(p *gittest.PR, _ *record.Thread) {
		p.Commit(gittest.Files{"README": "shop\nCents are rounded down.\n"})
	}, record.Fixed, "names_changed_elsewhere"},
	{"moved and fixed", "Call `round` here.", nil, func(p *gittest.PR, _ *record.Thread) {
		block := gittest.Numbered(29, 40) + target + "\n" + gittest.Numbered(41, 44)
		p.Commit(gittest.Files{
			file: strings.Replace(content, block, "", 1), "other.py": strings.Replace(block, target, fixed, 1),
		})
	}, record.Fixed, "moved_and_changed"},
	{"a bot's diff block applied", "```diff\n-" + target + "\n+" + fixed + "\n```", nil, byBot(replace(target, fixed)), record.Fixed, "suggestion_applied"},
	{"a bot's diff block adapted", "```diff\n-" + target + "\n+total = exact(price, count, cents=True)\n```", nil,
		byBot(replace(target, "total = exact(price, count, cents=ON)")),
		record.Fixed, "proposal_added"},
	{"a bot's comment, swept away in a rewrite", "`count` may be negative.\n```diff\n+guard_count(count)\n```", nil,
		byBot(replace(content, gittest.Numbered(1, 5)+"send(invoice)\n")), record.Ignored, "rewritten_around"},
	{"a bot's comment on a file that is dropped", "`count` may overflow.", nil, byBot(func(p *gittest.PR, _ *record.Thread) {
		p.Commit(gittest.Files{file: gittest.Gone})
	}), record.Ignored, "file_deleted"},
	{"proposed code added further off", "Add a helper:\n```\ndef exact(a, b): return round(a * b)\n```", []string{
		"Added.",
	},
		replace("step(75)", "def exact(a, b): return round(a * b)\nstep(75)"),
		record.Fixed, "proposal_added"},
	{"touched in passing by a wide commit", "Possible overflow.", nil, byBot(func(p *gittest.PR, _ *record.Thread) {
		files := gittest.Files{file: strings.Replace(content, "count", "number", 1)}
		for n := range 100 {
			files[fmt.Sprintf("more/%d.py", n)] = "number = 0\n"
		}
		p.Commit(files)
	}), record.Ignored, "broad_commit"},
	{"the quoted code goes", "`price * count` loses cents.", nil, replace(target, "total = exact(price, count)"), record.Fixed, ""},
	{"the quoted code stays", "`price * count` loses cents.", nil, farAway, record.Ignored, "unchanged"},
	{"one of several lines changes", "This loses cents.", nil, func(p *gittest.PR, t *record.Thread) {
		t.StartLine = t.Line - 3
		p.Replace(file, target, fixed)
	}, record.Fixed, ""},
	{"the commit tells of it", "This loses cents.", nil, func(p *gittest.PR, _ *record.Thread) {
		p.Replace(file, "step(42)", "keep()")
		p.Git("commit", "--amend", "-m", "Review: no longer lose cents")
	}, record.Fixed, "commit_answers_review"},
	{"force-pushed with lines added below", "Guard this.", []string{"Done."}, forcePush(target, target+"\nguard()"), record.Fixed, "from_hunk"},
	{"skipped", "A note.", nil, func(_ *gittest.PR, t *record.Thread) { t.Skip = record.SkipByAuthor }, record.Unknown, "skipped"},
}

func byBot(then func(*gittest.PR, *record.Thread)) func(*gittest.PR, *record.Thread) {
	return func(p *gittest.PR, thread *record.Thread) {
		thread.Bot = true
		then(p, thread)
	}
}

func asBot(p *gittest.PR, old, updated string) {
	p.Author = "helper[bot]"
	p.Replace(file, old, updated)
	p.Author = "author"
}

func rename(p *gittest.PR, _ *record.Thread) {
	p.Commit(gittest.Files{file: gittest.Gone, "store.py": p.Read(file)})
}
