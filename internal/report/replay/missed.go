package replay

import (
	"cmp"
	"path"
	"slices"

	"dokimi/internal/record"
)

// Group is the addressed comments of one kind and folder that no arm caught.
type Group struct {
	Theme    string          `json:"theme,omitempty"`
	Comments []MissedComment `json:"comments"`
}

// MissedComment is a comment, with its task.
type MissedComment struct {
	Task string `json:"task"`
	record.GoldThread
}

// IsMissed reports whether it counts, and some arm had its chance at it, and none caught it.
func (c *Comment) IsMissed() bool {
	isAnswered := slices.ContainsFunc(c.Answers, func(a Answer) bool { return a.Grade.IsWhole() })
	return c.Counts() && isAnswered && len(c.CaughtBy()) == 0
}

// groupMissed puts the largest group first.
func groupMissed(comments []*Comment) []Group {
	byTheme := map[string][]MissedComment{}
	for _, c := range comments {
		if theme := themeOf(c.Thread); c.IsMissed() {
			byTheme[theme] = append(byTheme[theme], MissedComment{c.Task, c.Thread})
		}
	}
	groups := []Group{}
	for theme, missed := range byTheme {
		groups = append(groups, Group{theme, missed})
	}
	slices.SortFunc(groups, func(a, b Group) int {
		return cmp.Or(len(b.Comments)-len(a.Comments), cmp.Compare(a.Theme, b.Theme))
	})
	return groups
}

func themeOf(thread record.GoldThread) string {
	folder := path.Dir(thread.File) + "/"
	if folder == "./" {
		folder = "the top folder"
	}
	if thread.Kind == "" || thread.Kind == record.UnknownKind {
		return folder
	}
	return thread.Kind + " in " + folder
}
