package replay

import (
	"slices"
	"strings"
	"testing"

	"dokimi/internal/record"
)

func TestFailuresOfTheWinnerOrOfTheLoserWithholdAClaim(t *testing.T) {
	for winner, wins := range map[string][]answer{"a": duel(1, 1, 0), "b": duel(1, 0, 1)} {
		if got := replayOf(t, prs(1, 8, wins...)).Conclusion; !strings.HasPrefix(got, winner+" catches more") {
			t.Fatalf("with no failure: %s", got)
		}
		for i, failing := range []string{"a", "b"} {
			broken := slices.Clone(wins)
			broken[i].failed = true
			r := replayOf(t, prs(1, 8, wins...), prs(9, 3, broken...))
			if want := "No conclusion: 3 of the 11 answers of " + failing + " failed."; r.Conclusion != want {
				t.Errorf("%s leads, and %s fails: %s", winner, failing, r.Conclusion)
			}
			if r.Check(Gate{}) == nil {
				t.Errorf("%s leads, %s fails, and that is no error", winner, failing)
			}
		}
	}
}

func TestALeadIsPutDownToGuessesOnlyAsFarAsTheLoserDoesNotGuessToo(t *testing.T) {
	plain, guesser := Arm{Name: "plain"}, Arm{Name: "guesser"}
	guesser.Share, guesser.Floor, guesser.Noise.unmatchedShare = 0.75, 0.5, 0.9
	plain.Answers, guesser.Answers, plain.Share = 9, 9, 0.25
	alsoGuessing := plain
	alsoGuessing.Floor, alsoGuessing.Noise.unmatchedShare = 0.375, 0.9
	r := &Replay{Basis: BasisSamePoint, PointsBy: record.ByText}
	for want, loser := range map[string]Arm{"No conclusion: guesses": plain, "guesser catches more than plain": alsoGuessing} {
		lead := Test{PullRequests: 9, DifferingPRs: 9, Difference: 0.5}
		asArm, _ := r.conclude(lead, guesser, loser, 1)
		asBaseline, _ := r.conclude(*lead.reversed(), loser, guesser, 1)
		if !strings.HasPrefix(asArm, want) || asBaseline != asArm {
			t.Errorf("as the arm: %q; as the baseline: %q; want %q", asArm, asBaseline, want)
		}
	}
}
