package model

import (
	"cmp"
	_ "embed" // for the shipped reasons
	"encoding/json"
	"slices"
	"sync"

	"dokimi/internal/prose"
	"dokimi/internal/record"
	"dokimi/internal/threads/verdict/evidence"
)

// Reasons tells why a thread was not addressed. For each outcome it has a logistic regression on the thread's words.
type Reasons map[record.Outcome]map[string]float64

// FittedOutcomes are those that Reasons chooses among.
var FittedOutcomes = []record.Outcome{record.Ignored, record.Declined, record.NoRequest, record.Deferred}

//go:embed reasons.json
var reasonsFile []byte

// ShippedReasons returns those that are built in. They must not be modified.
var ShippedReasons = sync.OnceValue(func() (r Reasons) {
	if err := json.Unmarshal(reasonsFile, &r); err != nil {
		panic("model: the embedded reasons are broken: " + err.Error())
	}
	return r
})

// Conversation is a thread with its words read.
type Conversation struct {
	*record.Mined
	Request  prose.Request
	Exchange prose.Exchange
}

// WhyNot is the outcome of a thread that was not addressed.
// What is said in so many words decides, and else the likeliest.
func (r Reasons) WhyNot(c Conversation, found evidence.List) record.Outcome {
	stance, replies := c.Exchange.Stance, len(prose.RepliesOf(c.Mined))
	accepts := stance.Acts() || stance == prose.Agreed && !c.Request.Asks
	switch {
	case found.Has(evidence.FixUndone, evidence.CitedFixLost):
		return record.Reverted
	case stance == prose.Deferred, c.Request.Later && replies == 0:
		return record.Deferred
	case c.Request.Tone == prose.Remark, c.Request.Aside && c.Request.Tone != prose.Demand:
		return record.NoRequest
	case stance == prose.Declined:
		return record.Declined
	case accepts && (replies == 1 || c.Exchange.Disputed),
		stance == prose.Done && found.Has(evidence.ClaimWithoutChange):
		return record.Ignored
	case replies == 0 && c.Request.Tone == prose.Statement: // whose words do not tell a note from a complaint
		return record.Ignored
	case replies == 0:
		return r.likeliest(c, record.Ignored, record.NoRequest, record.Deferred)
	}
	return r.likeliest(c, FittedOutcomes...)
}

func (r Reasons) likeliest(c Conversation, outcomes ...record.Outcome) record.Outcome {
	scores := map[record.Outcome]float64{}
	for _, sign := range c.Signs() {
		for _, outcome := range outcomes {
			scores[outcome] += r[outcome][sign.Name] * sign.Value
		}
	}
	return slices.MaxFunc(outcomes, func(a, b record.Outcome) int { return cmp.Compare(scores[a], scores[b]) })
}

// Sign is something that a conversation has, to some degree.
type Sign struct {
	Name  string
	Value float64
}

// Signs are its phrases, and what the reading of its words has found.
func (c Conversation) Signs() []Sign {
	const lastReplies, readingValue = 3, 0.5
	signs := []Sign{{"base rate", 1}}
	addPhrases := func(prefix, body string) {
		phrases := phrasesOf(prefix, prose.Words(body))
		slices.Sort(phrases)
		phrases = slices.Compact(phrases)
		for _, phrase := range phrases {
			signs = append(signs, Sign{phrase, PhraseValue(len(phrases))})
		}
	}
	addPhrases("comment: ", c.Comment)
	replies := prose.RepliesOf(c.Mined)
	for _, reply := range replies[max(len(replies)-lastReplies, 0):] {
		addPhrases("reply: ", reply.Body)
	}
	tones := [...]string{
		prose.Statement: "statement", prose.Demand: "request", prose.Question: "mere question", prose.Remark: "praise",
	}
	tone := tones[c.Request.Tone]
	read := append(evidence.Spoken(c.Request, c.Exchange, c.Bot), tone)
	if len(replies) == 0 {
		read = append(read, "no reply")
	} else {
		read = append(read, tone+" with a reply")
	}
	if len(c.Request.Suggestions)+len(c.Request.Diffs) > 0 {
		read = append(read, "proposes code")
	}
	for _, name := range read {
		signs = append(signs, Sign{name, readingValue})
	}
	return signs
}
