package record

// Run says how far the output of a tool can be relied on. Only a whole run shows that something is not there.
type Run struct {
	State RunState `json:"state"`
	// Reason says what is wrong with a run that is not whole.
	Reason string `json:"reason,omitempty"`
}

// RunState is how much of its work a tool did.
type RunState string

// The states. A failed run has no findings, and is an error to whoever reads it.
const (
	RunWhole RunState = "whole"
	// RunPartial has findings, and may lack others.
	RunPartial RunState = "partial"
	// RunEmpty printed nothing: some tools do so when all is well, and any does when it is killed.
	RunEmpty RunState = "empty"
)

// WholeRun is a run with nothing wrong.
var WholeRun = Run{State: RunWhole}

// PartialRun is a run that may lack findings.
func PartialRun(reason string) Run { return Run{State: RunPartial, Reason: reason} }

// IsWhole reports whether what the run does not report is not there.
func (r Run) IsWhole() bool { return r.State == RunWhole }

// And is the state of two runs taken together, which is the worse one.
func (r Run) And(other Run) Run {
	if r.State == RunPartial || other.IsWhole() {
		return r
	}
	return other
}
