package github

import "fmt"

// HeadRefs lists the names under which a clone may hold a pull request's head.
func HeadRefs(number int) []string {
	return []string{
		fmt.Sprintf("refs/pull/%d/head", number),
		fmt.Sprintf("refs/remotes/origin/pull/%d/head", number),
		fmt.Sprintf("refs/remotes/origin/pr/%d", number),
	}
}
