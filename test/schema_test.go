package test

import (
	"encoding/json"
	"flag"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/tidwall/gjson"

	"dokimi/internal/forge"
	"dokimi/internal/gittest"
	"dokimi/internal/record"
	"dokimi/internal/replay/taskdir"
	"dokimi/internal/report/audit"
	"dokimi/internal/report/document"
	"dokimi/internal/report/replay"
	"dokimi/internal/threads/overrides"
)

var update = flag.Bool("update", false, "rewrite docs/schemas from the Go types, and the shipped model from the corpus")

// published lists the schemas. Only what a reader cannot do without is required.
var published = []struct {
	name     string
	value    any
	required string
}{
	{record.TypeThread, record.Thread{}, "type id pr path"},
	{forge.TypeRecording, forge.PullRequest{}, "type number"},
	{forge.TypeEnd, forge.End{}, "type"},
	{record.TypeReview, record.Review{}, "type id pr"},
	{record.TypePR, record.PR{}, "type number"},
	{record.TypeTask, record.Task{}, "type dir"},
	{record.TypeCheck, record.Check{}, "type task ok problems"},
	{record.TypeAnswer, record.Answer{}, "type dir answer"},
	{record.TypeEstimate, record.Estimate{}, "type calls"},
	{record.TypeGrade, record.Grade{}, "type task arm metrics"},
	{record.TypeAction, struct {
		record.Action
		record.Result
	}{}, "type action pr"},
	{record.TypeDuplicate, record.Duplicate{}, "type finding reason of"},
	{record.TypeUnplaced, record.Unplaced{}, "type finding"},
	{record.TypePlan, record.Plan{}, "type run"},
	{record.TypeProbe, record.Probe{}, "type arm files"},
	{record.TypeRule, record.Rule{}, "type rule comments"},
	{record.TypeCoverage, record.Coverage{}, "type comments covered replay"},
	{"report-audit", audit.Audit{}, "threads addressed"},
	{"report-replay", replay.Replay{}, "arms conclusion"},
	{"override", overrides.Override{}, "url"},
	{"finding", record.Finding{}, "file"},
	{"task-file", taskdir.Spec{}, "id base prompt grader"},
	{"gold-file", []taskdir.Entry{}, "id file line"},
}

func schemaOf(t *testing.T, name string, value any, required string) *jsonschema.Schema {
	t.Helper()
	outcomes := &jsonschema.Schema{Type: "string"}
	for _, outcome := range record.Outcomes {
		outcomes.Enum = append(outcomes.Enum, string(outcome))
	}
	schema, err := jsonschema.ForType(reflect.TypeOf(value), &jsonschema.ForOptions{TypeSchemas: map[reflect.Type]*jsonschema.Schema{
		reflect.TypeFor[record.Optional](): {Types: []string{"null", "string"}},
		reflect.TypeFor[record.Line]():     {Types: []string{"null", "integer"}},
		reflect.TypeFor[record.Outcome]():  outcomes,
		reflect.TypeFor[document.Number](): {Types: []string{"null", "number"}},
		reflect.TypeFor[json.RawMessage](): {},
		reflect.TypeFor[json.Number]():     {Type: "number"},
	}})
	if err != nil {
		t.Fatal(err)
	}
	open(schema)
	schema.Schema, schema.Title = "https://json-schema.org/draft/2020-12/schema", name
	subject := schema
	if schema.Items != nil {
		schema.Type, schema.Types, schema.MinItems, subject = "array", nil, new(1), schema.Items
	}
	subject.Required = strings.Fields(required)
	if subject.Required[0] == "type" {
		subject.Properties["type"].Const = new(any(name))
	}
	return schema
}

// open lets unknown fields pass at every level, as the commands do.
func open(schema *jsonschema.Schema) {
	schema.AdditionalProperties, schema.Required = nil, nil
	for _, property := range schema.Properties {
		open(property)
	}
	if schema.Items != nil {
		open(schema.Items)
	}
}

func TestSchemasMatchTheCodeAndItsOutput(t *testing.T) {
	t.Parallel()
	s := inDemo(t)
	output := s.run(`dokimi-mine ../threads.json | tee ../mined | dokimi-anchor | tee ../anchored | dokimi-addressed | tee ../verdicts |
			dokimi-emit --out ../tasks | tee ../emitted | dokimi-check
		cat ../mined ../anchored ../verdicts ../emitted
		run() { dokimi-run --reviewer "bash $PWD/../reviewer.sh" --out ../runs ../tasks "$@"; }
		run --dry-run; run; run | dokimi-grade | tee ../grades; run --probe
		echo '{"file": "pay.py", "line": 3} {"file": "pay.py", "line": 8}' >../findings
		grep /pull/2 ../anchored | dokimi-addressed --push refunds~2..refunds~ | tee ../pushed |
			dokimi-dedup --findings ../findings | dokimi-post --dry-run
		cat ../pushed`)
	instances := map[string][]string{}
	for line := range strings.Lines(output) {
		kind := gjson.Get(line, "type").Str
		instances[kind] = append(instances[kind], line)
	}
	instances["report-audit"] = []string{s.run("dokimi-report --format json --by folder ../verdicts")}
	instances["report-replay"] = []string{s.run("dokimi-report --format json ../grades")}
	instances["task-file"] = []string{s.run("cat ../tasks/*1/task.json")}
	instances["gold-file"] = []string{s.run("cat ../tasks/*1/gold.json")}

	for _, p := range published {
		schema, path := schemaOf(t, p.name, p.value, p.required), filepath.Join("../docs/schemas", p.name+".json")
		encoded, _ := json.MarshalIndent(schema, "", "  ")
		if *update {
			gittest.Write(t, path, string(encoded)+"\n")
		}
		if gittest.Read(t, path) != string(encoded)+"\n" {
			t.Errorf("%s is out of date; run go test ./test -run Schemas -update", path)
		}
		resolved, err := schema.Resolve(nil)
		if err != nil {
			t.Fatal(err)
		}
		for _, instance := range instances[p.name] {
			if err := resolved.Validate(gjson.Parse(instance).Value()); err != nil {
				t.Errorf("%s: %v", instance, err)
			}
		}
		delete(instances, p.name)
	}
	for kind := range instances {
		t.Errorf("the record type %q has no schema", kind)
	}
}
