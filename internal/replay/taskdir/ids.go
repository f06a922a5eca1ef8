package taskdir

import "fmt"

// IDs keeps two tasks from sharing an id, which names a directory and a run folder.
type IDs map[string]string

// Claim gives an id to an owner, such as a directory. It fails if the id is taken.
func (ids IDs) Claim(id, owner string) error {
	if other, taken := ids[id]; taken {
		return fmt.Errorf("the id is used twice, also by %s", other)
	}
	ids[id] = owner
	return nil
}
