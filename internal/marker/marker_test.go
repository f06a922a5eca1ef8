package marker

import (
	"flag"
	"os"
	"strings"
	"testing"

	"dokimi/internal/record"

	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

func TestRoundTrip(t *testing.T) {
	odd := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{"a:1", `"q"`, "a\nb", "-->", "x:2" + repinSuffix, "\n", "café/a b.go"}))
	rapid.Check(t, func(t *rapid.T) {
		place := Place{"f" + odd.Draw(t, "path"), rapid.IntRange(1, 999_999_999).Draw(t, "line")}
		mark, text := Marker{Key: "k", Rule: odd.Draw(t, "rule"), Fixed: rapid.Bool().Draw(t, "fixed")}, odd.Draw(t, "text")+"."
		gotMark, body, _ := Parse(mark.Append(Repin(place, text, rapid.Bool().Draw(t, "live"))))
		if gotPlace, gotText, _ := ParseRepin(body); gotMark != mark || gotPlace != place || gotText != text {
			t.Fatalf("read back %+v, %+v and %q", gotMark, gotPlace, gotText)
		}
	})
}

// Posted comments stay on GitHub, so this text must always be read.
func TestVersionOne(t *testing.T) {
	const posted = "(About a b.go:108 — outside this diff, re-pinned here for visibility.)\r\n\r\nLeak.\r\n\r\n" +
		`<!-- dokimi:v1 {"key":"abc","rule":"E1","fixed":true,"closed":true,"later":1} -->` + "\r\n"
	mark, body, _ := Parse(posted)
	place, text, _ := ParseRepin(body)
	if mark != (Marker{Key: "abc", Rule: "E1", Fixed: true, Closed: true}) || place != (Place{"a b.go", 108}) || text != "Leak." {
		t.Errorf("read %+v, %+v and %q", mark, place, text)
	}
}

func TestQuotedMarkerIsText(t *testing.T) {
	for _, body := range []string{`> <!-- dokimi:v1 {"key":"k"} -->`, Marker{Key: "k"}.Append("x") + "\nmore"} {
		if _, _, ok := Parse(body); ok {
			t.Errorf("%q has a marker", body)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(Marker{Key: "k"}.Append(Repin(Place{`"a"`, 1}, "x", true)))
	f.Fuzz(func(t *testing.T, body string) {
		if _, rest, ok := Parse(body); !ok && rest != body {
			t.Error("a body with no marker was changed")
		}
		if place, _, ok := ParseRepin(body); ok && place.Line < 1 {
			t.Errorf("read the place %+v", place)
		}
	})
}

// A changed key would have every plan that is run again posted twice.
func TestKeysOfVersionOne(t *testing.T) {
	finding := record.Finding{File: "a.go", Line: 13, Message: "Two."}
	for got, want := range map[string]string{
		CommentKey("", "facd787605f37396957d63e6cdf47703a81f2641", finding): "5fe20cca730095320a5a2902",
		FixedKey("T0", 0): "eea97a3d756efcce1c833ab6",
	} {
		if got != want {
			t.Errorf("the key is %s, want %s", got, want)
		}
	}
}

func TestARepinnedPathStaysText(t *testing.T) {
	for path, want := range map[string]string{
		"app/[id]/__init__.py": "(About app/[id]/__init__.py:1 ",
		"@all/![x](y)<b>#1":    `(About "\x40all/![x\x5d(y)\x3cb>\x231":1 `,
	} {
		body := Repin(Place{path, 1}, "x", false)
		if place, _, _ := ParseRepin(body); !strings.HasPrefix(body, want) || place.Path != path {
			t.Errorf("%s reads back as %q", body, place.Path)
		}
	}
}
