package main

import (
	"os"
	"slices"

	"dokimi/internal/sys/logistic"
	"dokimi/internal/threads/verdict/model"
)

func fitReplies(conversationsFile, modelFile string, leftOut []string) error {
	content, err := os.ReadFile(modelFile)
	if err != nil {
		return err
	}
	m, err := model.Parse(content)
	if err != nil {
		return err
	}
	conversations, err := readAll[conversation](conversationsFile, "")
	if err != nil {
		return err
	}
	var examples []example
	for _, c := range conversations {
		if c.Stance != "open" && !slices.Contains(leftOut, projectOf(c.URL)) {
			examples = append(examples, example{acceptanceOf(c), projectOf(c.URL)})
		}
	}
	const penalty = 0.15
	if m.Wording, err = fit(examples, penalty); err != nil {
		return err
	}
	delete(m.Wording, "")
	if content, err = m.Encode(); err != nil {
		return err
	}
	return os.WriteFile(modelFile, content, 0o666)
}

func acceptanceOf(c conversation) logistic.Example {
	var replies []model.Reply
	for _, reply := range c.Replies {
		replies = append(replies, model.Reply{ByReviewer: reply.By == "reviewer", Body: reply.Body})
	}
	// The feature with no name takes up the base rate, so that the words do not.
	e := logistic.Example{Label: c.Stance == "accepted", Weight: 1, Features: []logistic.Feature{{Value: 1}}}
	phrases := model.Phrases(replies)
	for _, phrase := range phrases {
		e.Features = append(e.Features, logistic.Feature{Name: phrase, Value: model.PhraseValue(len(phrases))})
	}
	return e
}
