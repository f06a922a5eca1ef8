package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"slices"

	"dokimi/internal/prose"
	"dokimi/internal/prose/text"
	"dokimi/internal/record"
	"dokimi/internal/sys/logistic"
	"dokimi/internal/threads/verdict/model"
)

// unaddressed is a thread with the outcome that its label gives.
type unaddressed struct {
	model.Conversation
	outcome  record.Outcome
	features []logistic.Feature
	// verdict is nil for a conversation that has no code.
	verdict *record.Verdict
}

func (u unaddressed) project() string { return projectOf(string(u.URL)) }

func newUnaddressed(thread *record.Mined, outcome record.Outcome, verdict *record.Verdict) unaddressed {
	u := unaddressed{outcome: outcome, verdict: verdict}
	u.Conversation = model.Conversation{
		Mined: thread, Request: prose.ReadRequest(thread.Comment), Exchange: prose.ReadReplies(thread),
	}
	for _, sign := range u.Signs() {
		u.features = append(u.features, logistic.Feature(sign))
	}
	if verdict == nil { // which takes up what sets those conversations apart
		u.features = append(u.features, logistic.Feature{Value: 1})
	}
	return u
}

func readUnaddressed(conversationsFile, labelsFile, verdictsFile string) ([]unaddressed, error) {
	conversations, conversationsErr := readAll[conversation](conversationsFile, "")
	labels, labelsErr := readAll[struct {
		URL     record.Optional `json:"url"`
		Outcome record.Outcome  `json:"outcome"`
	}](labelsFile, "")
	threads, err := readAll[record.Thread](verdictsFile, record.TypeThread)
	outcomes := map[record.Optional]record.Outcome{}
	for _, label := range labels {
		outcomes[label.URL] = label.Outcome
	}
	var all []unaddressed
	for _, thread := range threads {
		if outcome := outcomes[thread.URL]; slices.Contains(model.FittedOutcomes, outcome) && thread.Skip == "" {
			all = append(all, newUnaddressed(&thread.Mined, outcome, &thread.Verdict))
		}
	}
	for _, c := range conversations {
		thread := &record.Mined{URL: record.Optional(c.URL), Bot: c.Bot, Comment: c.Comment, Reviewer: "reviewer"}
		for _, reply := range c.Replies {
			thread.Replies = append(thread.Replies, record.Reply{Author: record.Optional(reply.By), Body: reply.Body})
		}
		if outcome := record.Outcome(c.Stance); slices.Contains(model.FittedOutcomes, outcome) {
			all = append(all, newUnaddressed(thread, outcome, nil))
		}
	}
	return all, cmp.Or(conversationsErr, labelsErr, err)
}

func reasonsOf(all []unaddressed, leftOut string) (model.Reasons, error) {
	// To call a remark ignored shames its author, so a thread that asks for nothing counts more.
	const penalty, noRequestWeight = 0.3, 1.5
	reasons := model.Reasons{}
	for _, outcome := range model.FittedOutcomes {
		var examples []example
		for _, u := range all {
			e := example{logistic.Example{Features: u.features, Label: u.outcome == outcome, Weight: 1}, u.project()}
			if u.outcome == record.NoRequest {
				e.Weight = noRequestWeight
			}
			if e.project != leftOut {
				examples = append(examples, e)
			}
		}
		weights, err := fit(examples, penalty)
		if err != nil {
			return nil, err
		}
		delete(weights, "")
		reasons[outcome] = weights
	}
	return reasons, nil
}

func fitReasons(conversationsFile, labelsFile, verdictsFile, reasonsFile string) error {
	all, err := readUnaddressed(conversationsFile, labelsFile, verdictsFile)
	if err != nil {
		return err
	}
	if err := printCrossValidation(all); err != nil {
		return err
	}
	reasons, err := reasonsOf(all, "")
	if err != nil {
		return err
	}
	content, err := json.MarshalIndent(reasons, "", "")
	return cmp.Or(err, os.WriteFile(reasonsFile, append(content, '\n'), 0o666))
}

func printCrossValidation(all []unaddressed) error {
	without, called := map[string]model.Reasons{}, map[record.Outcome]text.Tally{}
	for _, outcome := range model.FittedOutcomes {
		called[outcome] = text.Tally{}
	}
	for _, u := range all {
		if u.verdict == nil {
			continue
		}
		if without[u.project()] == nil {
			reasons, err := reasonsOf(all, u.project())
			if err != nil {
				return err
			}
			without[u.project()] = reasons
		}
		outcome := u.verdict.Outcome
		if outcome != record.Fixed && outcome != record.Unknown {
			outcome = without[u.project()].WhyNot(u.Conversation, u.verdict.Evidence)
		}
		called[u.outcome][string(outcome)]++
	}
	for _, outcome := range model.FittedOutcomes {
		fmt.Printf("%d labelled %s are called: %s\n", called[outcome].Total(), outcome, called[outcome])
	}
	return nil
}
