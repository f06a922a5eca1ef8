package github

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"dokimi/internal/forge"
	"dokimi/internal/record"
)

// node is a JSON object split once into its members. Reading a member of the
// wrong type notes a problem and gives the zero value.
type node struct {
	members map[string]gjson.Result
	note    func(problem string)
}

func newNode(object gjson.Result, note func(string)) node { return node{object.Map(), note} }

// looseNode is a node whose problems do not matter.
func looseNode(object gjson.Result) node { return newNode(object, func(string) {}) }

func (n node) get(name string) gjson.Result { return n.members[name] }

func (n node) has(name string) bool { return n.get(name).Exists() }

func (n node) child(name string) node { return newNode(n.get(name), n.note) }

func (n node) mistyped(name, want string) {
	n.note(fmt.Sprintf("field %q must be %s, found %.40s; record it again", name, want, n.get(name).Raw))
}

// require notes each of the members that is absent. Null counts as present.
func (n node) require(owner string, names ...string) {
	for _, name := range names {
		if !n.has(name) {
			n.note(lacksField(owner, name))
		}
	}
}

func lacksField(owner, name string) string {
	return fmt.Sprintf("%s lacks the field %q; record with the query of dokimi-mine --print-query", owner, name)
}

// text returns the first of some members that is not empty.
func (n node) text(names ...string) record.Optional {
	for _, name := range names {
		if value := n.get(name); value.Str != "" {
			return record.Optional(value.Str)
		} else if value.Type != gjson.String && value.Type != gjson.Null {
			n.mistyped(name, "a string")
		}
	}
	return ""
}

// number also reads digits in a string, as spreadsheets and scripts leave them.
func (n node) number(name string) int {
	value := n.get(name)
	if value.Type == gjson.Null {
		return 0
	}
	number, err := strconv.Atoi(value.String())
	if err != nil || number < 0 {
		n.mistyped(name, "a whole number")
		return 0
	}
	return number
}

func (n node) line(name string) record.Line { return record.Line(n.number(name)) }

func (n node) flag(name string) *bool {
	value := n.get(name)
	if value.IsBool() {
		return new(value.Bool())
	}
	if value.Type != gjson.Null {
		n.mistyped(name, "true or false")
	}
	return nil
}

// commit reads {"oid": …}, or the SHA alone.
func (n node) commit(name string) record.Optional {
	if n.get(name).IsObject() {
		commit := n.child(name)
		commit.require(name, "oid")
		return commit.text("oid")
	}
	return n.text(name)
}

// account reads an author object of either API, or the login alone.
func (n node) account(name string) forge.Account {
	if !n.get(name).IsObject() {
		return parseAccount(string(n.text(name)), false)
	}
	who := n.child(name)
	isBot := who.text("__typename") == "Bot" || who.text("type") == "Bot" || who.get("is_bot").Bool()
	return parseAccount(string(who.text("login")), isBot)
}

// list reads a GraphQL connection, by nodes or edges, or a plain array. Null
// items are passed over.
func (n node) list(name string) (items []node, size extent) {
	array, edges := n.get(name), false
	if array.IsObject() {
		connection := n.child(name)
		size.total = connection.number("totalCount")
		if more := connection.child("pageInfo").flag("hasNextPage"); more != nil {
			size.sawMore, size.sawTheEnd = *more, !*more
		}
		array = connection.get("nodes")
		if !array.Exists() {
			array, edges = connection.get("edges"), true
		}
	}
	if !array.IsArray() && array.Type != gjson.Null {
		n.mistyped(name, "a list")
		return nil, size
	}
	array.ForEach(func(_, item gjson.Result) bool {
		if edges {
			item = item.Get("node")
		}
		if item.IsObject() {
			items = append(items, newNode(item, n.note))
		}
		return true
	})
	return items, size
}

var pullURL = regexp.MustCompile(`/([^/]+/[^/]+)/pulls?/(\d+)(?:$|[/#?])`)

// keyFromURL reads a web or API address of a pull request or of its comments.
func keyFromURL(url string) record.PRKey {
	match := pullURL.FindStringSubmatch(url)
	if match == nil {
		return record.PRKey{}
	}
	number, _ := strconv.Atoi(match[2]) // 0 on overflow, which is refused later
	return record.PRKey{Repo: record.Optional(strings.Clone(match[1])), Number: number}
}
