// Package forges lists the forges, and reads the recordings of any.
package forges

import (
	"fmt"
	"slices"
	"strings"

	"dokimi/internal/forge"
	"dokimi/internal/forge/gitea"
	"dokimi/internal/forge/github"
	"dokimi/internal/forge/gitlab"
)

// All are the forges. GitHub is last, since other CIs set its variables too.
var All = []forge.Forge{
	gitea.Forge,
	gitlab.Forge,
	github.Forge,
}

// Named returns a forge by its name. A record that names none is GitHub's.
func Named(name string) (forge.Forge, error) {
	if name == "" {
		return github.Forge, nil
	}
	if i := slices.IndexFunc(All, func(f forge.Forge) bool { return f.Name == name }); i >= 0 {
		return All[i], nil
	}
	return forge.Forge{}, fmt.Errorf("the forge must be one of %s, not %q", Names(), name)
}

// Names lists the forges for a message.
func Names() string {
	var names []string
	for _, f := range slices.Backward(All) {
		names = append(names, f.Name)
	}
	return strings.Join(names, ", ")
}

// InRecords is a forge's name in a record, which Named reads.
func InRecords(f forge.Forge) string {
	if f.Name == github.Forge.Name {
		return ""
	}
	return f.Name
}
