package judge

import (
	"testing"
	"time"

	"github.com/tidwall/gjson"
)

func TestAnAnswerOutlivesTheRewrappingOfItsQuestion(t *testing.T) {
	question := func(task, data string) Question[YesNo] {
		return Question[YesNo]{Task: task, Data: data, Parse: ParseYesNo("yes")}
	}
	j := New(Config{Command: `echo '{"yes": true}'`, Timeout: time.Minute, MaxCalls: 9, CacheDir: t.TempDir()})
	stored := question("Was it\nstored earlier?\n", "a")
	exactKey := stored.cacheKey(stored.Task)
	j.writeCache(exactKey, gjson.Parse(`{"yes": true}`))
	for _, c := range []struct {
		Question[YesNo]
		callsSoFar int
	}{
		{stored, 0},
		{question("Was it stored\n  earlier?", "a"), 0},
		{question("Is it\nso?", "a b"), 1},
		{question("Is it so?\n", "a b"), 1},
		{question("Is it so?", "a  b"), 2},
	} {
		answer := Ask(t.Context(), j, []Question[YesNo]{c.Question})[0]
		if !answer.Value.Yes || j.Calls() != c.callsSoFar {
			t.Errorf("%q of %q: %+v after %d calls", c.Task, c.Data, answer, j.Calls())
		}
	}
}
