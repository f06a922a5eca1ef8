package verdict_test

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"

	"dokimi/internal/gittest"
	"dokimi/internal/record"
	"dokimi/internal/threads/verdict"
	"dokimi/internal/threads/verdict/evidence"
)

func decide(p *gittest.PR, rule string) record.Verdict {
	return verdict.Examine(p.Open(), p.Anchored(), verdict.Options{Rule: rule, Window: 5}).Finish(nil)[0].Verdict
}

func commitOf(verdict record.Verdict, kind string) (string, bool) {
	i := slices.IndexFunc(verdict.Evidence, func(e record.Evidence) bool { return e.Kind == kind })
	if i < 0 {
		return "", false
	}
	return verdict.Evidence[i].Commit, true
}

func TestEvidenceRule(t *testing.T) {
	for _, s := range stories {
		t.Run(s.name, func(t *testing.T) {
			t.Parallel()
			p := gittest.New(t, gittest.Files{"README": "shop\n"}).OpenPR(gittest.Files{
				file: content, "other.py": "pass\n",
			})
			s.then(p, p.Comment(file, target, s.comment, s.replies...))
			p.Squash()
			verdict := decide(p, verdict.RuleEvidence)
			if verdict.Outcome != s.want || s.want != record.Unknown && *verdict.Addressed != (s.want == record.Fixed) {
				t.Errorf("outcome %s, want %s; %s", verdict.Outcome, s.want, weights(verdict))
			}
			checkProbability(t, verdict)
			for kind := range strings.FieldsSeq(s.evidence) {
				name, unwanted := strings.CutPrefix(kind, "-")
				if _, found := commitOf(verdict, name); found == unwanted {
					t.Errorf("want %s of %+v", kind, verdict.Evidence)
				}
			}
		})
	}
}

// checkProbability checks that the weights explain the probability, and that it gives the answer.
func checkProbability(t *testing.T, verdict record.Verdict) {
	t.Helper()
	if verdict.Outcome == record.Unknown {
		return
	}
	sum := 0.0
	for _, evidence := range verdict.Evidence {
		sum += evidence.Weight
	}
	if p := *verdict.Probability; math.Abs(p-1/(1+math.Exp(-sum))) > 1e-4 || (p >= 0.5) != *verdict.Addressed {
		t.Errorf("the probability %v does not follow from the weights' sum %v, or opposes the outcome %s",
			p, sum, verdict.Outcome)
	}
}

func TestEachKindHasAStoryAndIsDocumented(t *testing.T) {
	told := []string{"judge"} // in the command tests
	for _, s := range stories {
		told = append(told, strings.Fields(s.evidence)...)
	}
	manual := gittest.Read(t, "../../../docs/reference/evidence.md")
	for _, match := range regexp.MustCompile(`= "(\w+)"`).FindAllStringSubmatch(gittest.Read(t, "evidence/kinds.go"), -1) {
		if !slices.Contains(told, match[1]) {
			t.Errorf("no story has the evidence %s", match[1])
		}
		if evidence.InWords(match[1]) == match[1] {
			t.Errorf("%s has no sentence", match[1])
		}
		if !strings.Contains(manual, "`"+match[1]+"`") {
			t.Errorf("docs/reference/evidence.md does not explain %s", match[1])
		}
	}
}

// reviewedOnContext is a thread on a line of main that the pull request only shows.
func reviewedOnContext(t *testing.T) *gittest.PR {
	t.Helper()
	p := gittest.New(t, gittest.Files{file: content}).OpenPR(gittest.Files{
		file: strings.Replace(content, "step(43)", "added()", 1),
	})
	p.Comment(file, target, "This loses cents.")
	return p
}

func TestMainsChangeIsNoResponse(t *testing.T) {
	for name, update := range map[string]func(*gittest.PR){
		"merge of main": func(p *gittest.PR) { p.Git("merge", "main") },
		"rebase":        func(p *gittest.PR) { p.Git("rebase", "main") },
		"at the merge":  func(p *gittest.PR) { farAway(p, nil) },
		"rebase, and the commit is gone": func(p *gittest.PR) {
			reviewed := p.Head()
			p.Git("rebase", "main")
			p.Lose(reviewed)
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := reviewedOnContext(t)
			p.OnMain(func() { p.Replace(file, target, fixed) })
			update(p)
			p.Merge()
			if verdict := decide(p, verdict.RuleEvidence); verdict.Outcome != record.Ignored {
				t.Errorf("outcome %s, want ignored; evidence %+v", verdict.Outcome, verdict.Evidence)
			}
		})
	}
}

func TestRevertedNamesBothCommits(t *testing.T) {
	for name, undo := range map[string]func(*gittest.PR) string{
		"by a merge of main": func(p *gittest.PR) string {
			p.OnMain(func() { p.Commit(gittest.Files{"README": "shop\n"}) })
			p.Git("merge", "--no-commit", "main")
			defer p.Squash()
			return p.Replace(file, fixed, target)
		},
		"by the merge commit": func(p *gittest.PR) (merge string) {
			p.Land(func() {
				p.Git("merge", "--no-ff", "--no-commit", "pr1")
				merge = p.Replace(file, fixed, target)
			})
			return merge
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := reviewedOnContext(t)
			made := p.Replace(file, target, fixed)
			undone := undo(p)
			verdict := decide(p, verdict.RuleEvidence)
			gotMade, _ := commitOf(verdict, "fix_made")
			gotUndone, _ := commitOf(verdict, "fix_undone")
			if verdict.Outcome != record.Reverted || gotMade != made || gotUndone != undone {
				t.Errorf("got %s with %+v, want reverted, made in %s and undone in %s",
					verdict.Outcome, verdict.Evidence, made, undone)
			}
		})
	}
}

func TestEvidenceNamesTheFixingCommit(t *testing.T) {
	p := reviewedOnContext(t)
	farAway(p, nil)
	fix := p.Replace(file, target, fixed)
	p.Replace(file, "step(3)", "other()")
	p.Squash()
	threads := p.Anchored()
	threads[0].Replies = []record.Reply{{Author: "author", Body: "Done in " + fix[:9] + "."}}
	verdict := verdict.Examine(p.Open(), threads, verdict.Options{Rule: verdict.RuleEvidence, Window: 5}).Finish(nil)[0].Verdict
	for _, kind := range []string{"lines_changed", "reply_done"} {
		if commit, _ := commitOf(verdict, kind); commit != fix {
			t.Errorf("%s names %q, want %s", kind, commit, fix)
		}
	}
}

func TestOneRequestOfSeveralPlacesNeedsAFixInEach(t *testing.T) {
	p := gittest.New(t, gittest.Files{"README": "shop\n"}).OpenPR(gittest.Files{file: content, "other.py": content})
	p.Comment(file, target, "Please use `Decimal`.")
	p.Comment(file, "step(75)", "Please use `Decimal`.")
	p.Comment("other.py", target, "Please use `Decimal`.")
	p.Replace(file, target, "total = Decimal(price) * count")
	p.Squash()
	decided := verdict.Examine(p.Open(), p.Anchored(), verdict.Options{Rule: verdict.RuleEvidence, Window: 5}).Finish(nil)
	for i, want := range []record.Outcome{record.Fixed, record.Ignored, record.Ignored} {
		got := decided[i].Verdict
		if _, credited := commitOf(got, "names_changed_elsewhere"); credited || got.Outcome != want {
			t.Errorf("thread %d is %s, want %s with no credit from elsewhere; evidence %+v",
				i, got.Outcome, want, got.Evidence)
		}
	}
}

func TestExcerptFollowsAFixThatMoved(t *testing.T) {
	p := reviewedOnContext(t)
	p.Replace(file, target, fixed)
	block := gittest.Numbered(29, 40) + fixed + "\n" + gittest.Numbered(41, 42)
	p.Commit(gittest.Files{file: strings.Replace(p.Read(file), block, "helper()\n", 1), "helper.py": block})
	p.Squash()
	got := decide(p, verdict.RuleEvidence)
	if got.Outcome != record.Fixed || got.Code.After.File != "helper.py" || !strings.Contains(got.Code.After.Text, fixed) {
		t.Errorf("got %s with %+v, want the fix in helper.py; evidence %+v", got.Outcome, got.Code.After, got.Evidence)
	}
}

func TestWindowRule(t *testing.T) {
	for line, want := range map[string]bool{"step(45)": true, "step(46)": false, "step(36)": true, "step(35)": false} {
		p := reviewedOnContext(t)
		p.Replace(file, line, "other()")
		p.Squash()
		if got := *decide(p, verdict.RuleWindow).Addressed; got != want {
			t.Errorf("with %s changed: addressed is %t, want %t", line, got, want)
		}
	}
}
