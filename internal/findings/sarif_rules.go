package findings

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// component is a SARIF tool, or one of its extensions.
type component struct {
	name, guid string
	rules      []members
	messages   members
}

// addComponent reads one. An id that several have means the first one's rule.
func (r *sarifRun) addComponent(object gjson.Result) {
	fields := object.Map()
	c := component{name: fields["name"].Str, guid: fields["guid"].Str, messages: fields["globalMessageStrings"].Map()}
	for _, object := range fields["rules"].Array() {
		rule := object.Map()
		c.rules = append(c.rules, rule)
		if id := rule["id"].Str; r.rulesByID[id] == nil {
			r.rulesByID[id] = rule
		}
	}
	r.components = append(r.components, c)
}

// rule finds a result's rule, which is nil if the log does not describe it.
func (r sarifRun) rule(result members) (owner component, rule members) {
	reference := result["rule"].Get("toolComponent")
	owner = r.components[0]
	for i, extension := range r.components[1:] {
		is := func(key, value string) bool { return value != "" && reference.Get(key).String() == value }
		if is("index", strconv.Itoa(i)) || is("name", extension.name) || is("guid", extension.guid) {
			owner = extension
		}
	}
	id := cmp.Or(result["ruleId"].Str, result["rule"].Get("id").Str)
	parent, _, _ := strings.Cut(id, "/") // an id may name a part of a rule
	for _, rule := range []members{
		at(owner.rules, result["ruleIndex"]), at(owner.rules, result["rule"].Get("index")), r.rulesByID[id], r.rulesByID[parent],
	} {
		if rule != nil {
			return owner, rule
		}
	}
	return owner, nil
}
