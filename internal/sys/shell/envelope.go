package shell

import (
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"
)

// Envelope is the JSON that an agent wraps its answer in, which may follow its events. It does not exist in other output.
func Envelope(output string) gjson.Result {
	output = strings.TrimSpace(output)
	for _, candidate := range []string{output, output[strings.LastIndexByte(output, '\n')+1:]} {
		if !json.Valid([]byte(candidate)) {
			continue
		}
		if items := gjson.Parse(candidate).Array(); len(items) > 0 {
			return items[len(items)-1]
		}
	}
	return gjson.Result{}
}

// CostIn reads the dollars that an answer says it cost, or is nil.
func CostIn(output string) *float64 {
	envelope := Envelope(output)
	for _, name := range []string{"cost_usd", "total_cost_usd", "usage.cost"} {
		if cost := envelope.Get(name); cost.Type == gjson.Number && cost.Num >= 0 {
			return &cost.Num
		}
	}
	return nil
}
