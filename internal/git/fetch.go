package git

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
)

// FetchNamespace holds a ref for each fetched commit, which keeps git gc from
// removing it.
const FetchNamespace = "refs/dokimi/commits/"

// Remote is where commits are fetched from.
type Remote struct {
	// Name is that of a remote of the clone, or a URL.
	Name string
	// Authorization, if set, is the value of that header in each request to the
	// URL Server, and in no other.
	Server, Authorization string
}

// Fetch brings commits into the clone by their SHA, many to a request. Those
// that the remote lacks stay missing. Any other failure, such as a remote out
// of reach, is an error. A shallow clone gets them without their history.
func (r *Repo) Fetch(remote Remote, commits []ID) error { return r.fetch(remote, commits, 1) }

func (r *Repo) fetch(remote Remote, commits []ID, depth int) error {
	commits = slices.Compact(slices.Sorted(slices.Values(commits)))
	for batch := range slices.Chunk(commits, 200) {
		err := r.fetchOrSplit(remote, batch, depth)
		if err := cmp.Or(err, r.joinHistory()); err != nil {
			return err
		}
	}
	return nil
}

// fetchOrSplit splits a refused request, since a remote refuses all for one commit that it lacks.
func (r *Repo) fetchOrSplit(remote Remote, commits []ID, depth int) error {
	var refspecs strings.Builder
	for _, id := range commits {
		fmt.Fprintf(&refspecs, "+%s:%s%s\n", id, FetchNamespace, id)
	}
	args := []string{
		"fetch", "--quiet", "--no-tags", "--no-prune", "--no-write-fetch-head", "--no-auto-gc",
		"--no-write-commit-graph", "--no-recurse-submodules", "--no-filter", "--refmap=", "--stdin",
	}
	if r.shallow {
		args = append(args, "--depth="+strconv.Itoa(depth))
	}
	_, err := r.askRemote(remote, refspecs.String(), append(args, "--end-of-options", remote.Name)...)
	if err == nil {
		return nil
	}
	named := func(id ID) bool { return strings.Contains(err.Error(), string(id)) }
	if !slices.ContainsFunc(commits, named) && !strings.Contains(err.Error(), "did not send all necessary objects") {
		return err
	}
	if len(commits) == 1 {
		return nil
	}
	half := len(commits) / 2
	if err := r.fetchOrSplit(remote, commits[:half], depth); err != nil {
		return err
	}
	return r.fetchOrSplit(remote, commits[half:], depth)
}

// RemoteBranch returns the commit that a branch of the remote is at.
func (r *Repo) RemoteBranch(remote Remote, branch string) (ID, error) {
	ref := "refs/heads/" + branch
	listed, err := r.askRemote(remote, "", "ls-remote", "--heads", "--end-of-options", remote.Name, ref)
	for line := range strings.Lines(listed) {
		if id, name, _ := strings.Cut(strings.TrimSpace(line), "\t"); name == ref {
			return ParseID(id), nil
		}
	}
	return "", cmp.Or(err, fmt.Errorf("%s has no branch %s", remote.Name, branch))
}

// askRemote tries the authorization, and then the clone's own credentials: a
// token that may comment need not be one that may fetch.
func (r *Repo) askRemote(remote Remote, input string, args ...string) (string, error) {
	own := r.inClone(args...).withInput(input)
	own.env = append(Environ(), "LC_ALL=C")
	if remote.Authorization == "" {
		return own.output()
	}
	own = own.withEnv("GIT_TERMINAL_PROMPT=0")
	out, err := own.withEnv(remote.settings()...).output()
	if err == nil {
		return out, nil
	}
	out, ownErr := own.output()
	if ownErr == nil {
		return out, nil
	}
	return "", fmt.Errorf("%w\nand without the token: %w", err, ownErr)
}

// settings give git the authorization by its environment, which shows in no
// list of processes and is written nowhere.
func (remote Remote) settings() []string {
	section := "http." + remote.Server
	count, _ := strconv.Atoi(os.Getenv("GIT_CONFIG_COUNT")) // unset means none
	var entries []string
	for _, setting := range [][2]string{
		{section + ".extraHeader", ""}, // drops a header that the checkout has left, as two are refused
		{section + ".extraHeader", "Authorization: " + remote.Authorization},
		{section + ".followRedirects", "false"}, // git would take the header along
		{"core.hooksPath", os.DevNull},          // a hook would see it
	} {
		entries = append(entries,
			fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", count, setting[0]),
			fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", count, setting[1]))
		count++
	}
	return append(entries, "GIT_CONFIG_COUNT="+strconv.Itoa(count))
}
