package findings

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"
)

// component is a SARIF tool, or one of its extensions.
type component struct {
	name, guid string
	rules      []members
	byID       map[string]members
	messages   members
}

func newComponent(object gjson.Result) component {
	fields := object.Map()
	c := component{
		name: fields["name"].Str, guid: fields["guid"].Str,
		byID: map[string]members{}, messages: fields["globalMessageStrings"].Map(),
	}
	for _, object := range fields["rules"].Array() {
		rule := object.Map()
		c.rules = append(c.rules, rule)
		c.byID[rule["id"].Str] = rule
	}
	return c
}

// rule finds a result's rule, which is nil if the log does not describe it.
func (r sarifRun) rule(result members) (component, members) {
	reference := result["rule"]
	owner := r.component(reference.Get("toolComponent"))
	for _, index := range []gjson.Result{result["ruleIndex"], reference.Get("index")} {
		if rule := at(owner.rules, index); rule != nil {
			return owner, rule
		}
	}
	id := cmp.Or(result["ruleId"].Str, reference.Get("id").Str)
	parent, _, _ := strings.Cut(id, "/") // an id may name a part of a rule
	for _, candidate := range append([]component{owner}, r.extensions...) {
		for _, name := range []string{id, parent} {
			if rule := candidate.byID[name]; rule != nil {
				return candidate, rule
			}
		}
	}
	return owner, nil
}

func (r sarifRun) component(reference gjson.Result) component {
	if indexed := at(r.extensions, reference.Get("index")); indexed.byID != nil {
		return indexed
	}
	name, guid := reference.Get("name").Str, reference.Get("guid").Str
	for _, extension := range r.extensions {
		if name != "" && extension.name == name || guid != "" && extension.guid == guid {
			return extension
		}
	}
	return r.driver
}
