package gitea

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"dokimi/internal/marker"
)

func ours(words string) string { return marker.Marker{Key: words}.Append(words) }

func TestThreadsAreRebuilt(t *testing.T) {
	first, second := &review{}, &review{}
	on := func(r *review, code, body string) comment {
		return comment{Path: "a.go", NewLine: 3, Hunk: "@@\n+" + code, Body: body, review: r}
	}
	resolved := func(c comment) comment {
		c.Resolver.Login = "author"
		return c
	}
	fixed := inner{Resolved: true, Replies: []innerReply{{Body: ours("fixed"), After: 2}}}.wrap(ours("a"))
	for want, comments := range map[string][]comment{
		"[a b]":             {on(first, "x", "a"), on(first, "changed", "b")},
		"[a later]":         {on(first, "x", "a"), on(second, "x", "later")},
		"[a][other]":        {on(first, "x", "a"), on(second, "y", "other")},
		"[a no][b no]":      {on(first, "x", ours("a")), on(first, "x", ours("b")), on(first, "x", "no")},
		"[a]x[b]x":          {resolved(on(first, "x", ours("a"))), on(first, "x", ours("b"))},
		"[a]x[new]":         {resolved(on(first, "x", ours("a"))), on(second, "x", ours("new"))},
		"[a fixed]":         {on(first, "x", ours("a")), on(first, "x", replyPrefix+ours("fixed"))},
		"[a why fixed no]x": {on(first, "x", fixed), on(first, "x", "why"), on(first, "x", "no")},
	} {
		for i := range comments {
			comments[i].ID = int64(i + 1)
		}
		got := ""
		for _, thread := range threadsOf(comments) {
			var said []string
			for _, c := range thread.neutral().Comments {
				_, words, _ := marker.Parse(c.Body)
				said = append(said, words)
			}
			if got += fmt.Sprint(said); thread.neutral().IsResolved() {
				got += "x"
			}
		}
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestAnEditIsReadBackAndTakenBack(t *testing.T) {
	original := ours("Not closed.\n```\n" + bannerEnd + "```")
	in := inner{Resolved: true, Replies: []innerReply{{Body: marker.Marker{Fixed: true}.Append("Fixed --> now.")}}}
	edited := in.wrap(original)
	if got, body := unwrap(strings.ReplaceAll(edited, "\n", "\r\n")); !reflect.DeepEqual(got, in) || body != original {
		t.Errorf("%q is read as %+v and %q", edited, got, body)
	}
	in = inner{Replies: append(in.Replies, innerReply{Body: marker.Marker{Back: true}.Append("Back.")})}
	if _, shown, _ := strings.Cut(in.wrap(original), innerClosing); shown != bannerEnd+original {
		t.Errorf("a finding that is back shows %q", shown)
	}
}
