package plan

import "dokimi/internal/record"

// checkedRun is partial if the tool may have read other lines than the head's, as one that
// fixes files in place does. It then misplaces findings, and lacks those that it fixed.
func (p *planner) checkedRun() record.Run {
	partial := func(path string) record.Run {
		return record.PartialRun(path + " has uncommitted changes; run the tool on the head as it is, and let it fix nothing")
	}
	for _, f := range p.findings {
		if p.uncommitted[f.File] {
			return partial(f.File)
		}
	}
	for _, c := range p.comments {
		if path := c.thread.Push.File; c.state == open && p.uncommitted[path] {
			return partial(path)
		}
	}
	return record.WholeRun
}
