// Package marker writes and reads all that a posted comment says to a later
// run: the prefix of a re-pinned comment, and the hidden marker. Comments stay
// on GitHub for good, so every form ever written must stay readable.
package marker

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

const repinSuffix = " — outside this diff, re-pinned here for visibility.)"

var repinPrefix = regexp.MustCompile(`^\(About (.+):([1-9]\d{0,8})` + regexp.QuoteMeta(repinSuffix) + `(?:\r?\n|$| )`)

// markup matches what would notify, link, load or hide something, and asHex spells its marks as Unquote reads them.
var (
	markup = regexp.MustCompile("(?:^|\\W)@\\w|[<`]|\\]\\(|#\\d|://|www\\.")
	asHex  = strings.NewReplacer("@", `\x40`, "<", `\x3c`, "`", `\x60`,
		"]", `\x5d`, "#", `\x23`, ":", `\x3a`, "www.", `www\x2e`)
)

// Place is a line of a file.
type Place struct {
	Path string
	Line int
}

// Repin returns the body of a comment that is about a place where the forge takes no comment.
// isLive says that the forge would act on more of the path than markup knows of.
func Repin(place Place, body string, isLive bool) string {
	path := place.Path
	// A path is quoted, as git would, only if it could not be read back bare, or would not stay text.
	if isLive || strings.HasPrefix(path, `"`) || strings.ContainsAny(path, "\r\n") || markup.MatchString(path) {
		path = asHex.Replace(strconv.Quote(path))
	}
	if isLive {
		path = "`" + path + "`"
	}
	return fmt.Sprintf("(About %s:%d%s\n\n%s", path, place.Line, repinSuffix, body)
}

// ParseRepin returns the real place of a re-pinned comment and the rest of its
// body. Any other body comes back whole.
func ParseRepin(body string) (place Place, rest string, ok bool) {
	match := repinPrefix.FindStringSubmatch(body)
	if match == nil {
		return Place{}, body, false
	}
	place.Path = match[1]
	quoted := strings.Trim(place.Path, "`")
	if unquoted, err := strconv.Unquote(quoted); err == nil && quoted[0] == '"' {
		place.Path = unquoted
	}
	place.Line, _ = strconv.Atoi(match[2]) // the pattern admits only digits
	rest = strings.TrimPrefix(body[len(match[0]):], "\r")
	return place, strings.TrimPrefix(rest, "\n"), true
}
