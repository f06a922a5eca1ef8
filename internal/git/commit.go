package git

import (
	"strconv"
	"strings"
)

// Commit is the part of a commit that history needs.
type Commit struct {
	ID, Tree ID
	Parents  []ID
	// Author is "Name <email>".
	Author  string
	Subject string
	// AuthorTime and CommitTime are in seconds since 1970.
	AuthorTime, CommitTime int64
}

// Commit reads a commit. The graph is read on demand and cached, so a push
// costs a few commits even in a repository with millions.
func (r *Repo) Commit(id ID) (*Commit, error) {
	return r.commits.get(id, func() (*Commit, int, error) {
		read, err := r.read("commit", id, "")
		if err != nil {
			return nil, 0, err
		}
		if r.commitsRead.Add(1) == bulkAfter {
			r.readRecentHistory()
		}
		commit := parseCommit(id, read.content)
		return commit, commit.size(), nil
	})
}

func (c *Commit) size() int { return 256 + len(c.Author) + len(c.Subject) }

// HasCommit reports whether id names a commit in the clone.
func (r *Repo) HasCommit(id ID) bool {
	_, err := r.Commit(id)
	return err == nil
}

// parseCommit copies what it keeps, so that the cache does not hold messages
// and signatures.
func parseCommit(id ID, content string) *Commit {
	head, message, _ := strings.Cut(content, "\n\n")
	subject, _, _ := strings.Cut(strings.TrimSpace(message), "\n")
	commit := &Commit{ID: id, Subject: strings.Clone(strings.TrimSpace(subject))}
	for line := range strings.SplitSeq(head, "\n") {
		switch key, value, _ := strings.Cut(line, " "); key {
		case "tree":
			commit.Tree = ParseID(strings.Clone(value))
		case "parent":
			commit.Parents = append(commit.Parents, ParseID(strings.Clone(value)))
		case "author":
			commit.Author, commit.AuthorTime = parseSignature(value)
		case "committer":
			_, commit.CommitTime = parseSignature(value)
		}
	}
	return commit
}

func parseSignature(value string) (who string, when int64) {
	end := strings.LastIndexByte(value, '>') + 1
	seconds, _, _ := strings.Cut(strings.TrimSpace(value[end:]), " ")
	when, _ = strconv.ParseInt(seconds, 10, 64) // git too reads a broken date as 0
	return strings.Clone(value[:end]), when
}

// Message returns the whole message of a commit, which is not cached.
func (r *Repo) Message(id ID) (string, error) {
	read, err := r.read("commit", id, "")
	_, message, _ := strings.Cut(read.content, "\n\n")
	return message, err
}
