package audit

import (
	"fmt"
	"strconv"
	"strings"

	"dokimi/internal/prose/text"
	"dokimi/internal/report/document"
	"dokimi/internal/sys/stats"
)

// This file decides what a scorecard may advise, and words it.

const (
	// fewestPRs is how many it takes to see how far the comments of one pull request go together.
	fewestPRs = 5
	// worthKeeping is the share addressed that earns a bot's comments their reading.
	worthKeeping = 1.0 / 3
)

const (
	keep      = "keep"
	turnOff   = "turn off"
	tooLittle = "too little to tell"
)

// advise needs the whole interval on one side of the line, and also the one
// that is expected when each doubtful verdict counts by its probability.
func advise(interval, expected *stats.Interval) string {
	switch {
	case interval == nil:
		return tooLittle
	case interval.Low > worthKeeping && expected.Low > worthKeeping:
		return keep
	case interval.High < worthKeeping && expected.High < worthKeeping:
		return turnOff
	}
	return tooLittle
}

func (s *Scorecard) conclude() string {
	advised, mostPRs := map[string][]string{}, 0
	for _, score := range s.Rows {
		if score.Advice != "" {
			advised[score.Advice] = append(advised[score.Advice], score.inWords())
			mostPRs = max(mostPRs, score.PullRequests)
		}
	}
	var sentences []string
	if len(advised[keep]) > 0 {
		sentences = append(sentences, "Keep "+firstOf(advised[keep])+".")
	}
	if len(advised[turnOff]) > 0 {
		sentences = append(sentences, "Turn off "+firstOf(advised[turnOff])+".")
	}
	const undecided = "There is too little to tell what to keep or turn off"
	switch {
	case len(advised) == 0:
		return fmt.Sprintf("%s: no %s here is a bot's own. --bot names an account that the forge takes for a person's.", undecided, s.By)
	case mostPRs < fewestPRs:
		return fmt.Sprintf("%s: it takes %d pull requests, and nothing that could be turned off has more than %d.", undecided, fewestPRs, mostPRs)
	case len(sentences) == 0:
		return undecided + ": no bot's row is clearly over or under one comment addressed in three."
	case len(advised[tooLittle]) > 0:
		sentences = append(sentences, "There is too little to tell of "+text.Count(len(advised[tooLittle]), "other")+".")
	}
	return strings.Join(sentences, " ")
}

func (s Score) inWords() string {
	name := s.Name
	if s.Bot != "" {
		name = fmt.Sprintf("%s's \"%s\"", s.Bot, s.Name)
	}
	return fmt.Sprintf("%s (%s addressed)", name, s.Share.Percent())
}

func firstOf(names []string) string {
	const most = 3
	if len(names) <= most {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
}

// sections has a table for each bot that has rows of its own, and one for the other rows.
func (s *Scorecard) sections() []document.Section {
	var sections []document.Section
	places := map[string]int{}
	for _, score := range s.Rows {
		if _, found := places[score.Bot]; !found {
			places[score.Bot] = len(sections)
			sections = append(sections, document.Section{
				Heading: strings.TrimSuffix("Addressed, by "+s.By+": "+score.Bot, ": "),
				Columns: []string{s.By, "PRs", "addressed", "doubtful", "share", "95% interval", "advice"},
			})
		}
		advice := score.Advice
		if advice == tooLittle {
			advice = ""
		}
		sections[places[score.Bot]].Add(
			score.Name, strconv.Itoa(score.PullRequests), fmt.Sprintf("%d of %d", score.Addressed, score.Threads),
			strconv.Itoa(score.Doubtful), score.Share.Percent(), document.Percents(score.Interval), advice)
	}
	if len(sections) > 0 {
		last := &sections[len(sections)-1]
		last.Note("An interval takes the pull request as the unit of chance, and needs %d. It does not allow for wrong verdicts.", fewestPRs)
		last.Note("Keep what is clearly addressed more than one time in three, and turn off what is clearly addressed less.")
	}
	return sections
}
