package test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// page gives some nodes of a list.
func page(nodes []object, cursor string, size int) object {
	start, _ := strconv.Atoi(cursor)
	start = min(start, len(nodes))
	end := min(start+size, len(nodes))
	return object{"nodes": append([]object{}, nodes[start:end]...), "totalCount": len(nodes), "pageInfo": object{
		"hasNextPage": end < len(nodes), "endCursor": fmt.Sprint(end),
	}}
}

// nodesOf reads a list that was made in Go or decoded from JSON.
func nodesOf(list any) (nodes []object) {
	connection, _ := list.(object)
	nodes, _ = connection["nodes"].([]object)
	decoded, _ := connection["nodes"].([]any)
	for _, node := range decoded {
		nodes = append(nodes, node.(object))
	}
	return nodes
}

// serveRecording has the stand-in serve the pull requests that gh recorded, as in testdata/demo/threads.json.
func (g *standIn) serveRecording(recording string) {
	for _, pulls := range gjson.Get(recording, "..#.data.repository.pullRequests.nodes").Array() {
		var more []object
		if err := json.Unmarshal([]byte(pulls.Raw), &more); err != nil {
			g.t.Fatal(err)
		}
		g.merged = append(g.merged, more...)
	}
}

func (g *standIn) pulls() []object {
	if g.pr == nil {
		return g.merged
	}
	return append(slices.Clone(g.merged), g.pullRequest(func(nodes []object) object { return object{"nodes": nodes} }))
}

// read gives two nodes of each list at a time, so that every cursor is put to use.
func (g *standIn) read(variables gjson.Result) object {
	id, number, cursor := variables.Get("id").Str, variables.Get("number").Raw, variables.Get("after").Str
	paged := func(owner object, cursor string, lists ...string) object {
		owner = maps.Clone(owner)
		for _, name := range lists {
			owner[name] = page(nodesOf(owner[name]), cursor, 2)
		}
		return owner
	}
	for _, pull := range g.pulls() {
		threads := nodesOf(pull["reviewThreads"])
		if i := slices.IndexFunc(threads, func(thread object) bool { return thread["id"] == id }); i >= 0 {
			return object{"data": object{"node": paged(threads[i], cursor, "comments")}}
		}
		if pull["id"] != id && (number == "" || fmt.Sprint(pull["number"]) != number) {
			continue
		}
		pull = paged(pull, cursor, "reviewThreads", "reviews", "comments")
		for i, thread := range nodesOf(pull["reviewThreads"]) {
			nodesOf(pull["reviewThreads"])[i] = paged(thread, "", "comments")
		}
		if g.draft != "" {
			pull["pending"] = object{"nodes": []object{{"id": "D", "body": g.draft}}}
		}
		viewer := object{"login": cmp.Or(g.viewer, "acme[bot]")}
		return object{"data": object{"viewer": viewer, "node": pull, "repository": object{"pullRequest": pull}}}
	}
	return object{"errors": []object{{"type": "NOT_FOUND", "message": "Could not resolve to a PullRequest with the number of " + number}}}
}

func (g *standIn) list(variables gjson.Result) object {
	var listed []object
	for _, pull := range g.pulls() {
		if pull["state"] == "MERGED" {
			listed = append(listed, object{
				"number": pull["number"], "mergedAt": pull["mergedAt"], "updatedAt": cmp.Or(pull["updatedAt"], pull["mergedAt"]),
				"reviewThreads": page(nodesOf(pull["reviewThreads"]), "", 100),
			})
		}
	}
	slices.SortStableFunc(listed, func(a, b object) int { return strings.Compare(b["updatedAt"].(string), a["updatedAt"].(string)) })
	return object{"data": object{"repository": object{"pullRequests": page(listed, variables.Get("after").Str, 50)}}}
}

func (g *standIn) brought(variables gjson.Result) object {
	nodes := []object{}
	for _, pull := range g.pulls() {
		if merge, _ := pull["mergeCommit"].(object); fmt.Sprint(merge["oid"]) == variables.Get("commit").Str {
			nodes = append(nodes, object{"number": pull["number"], "state": "MERGED", "repository": object{"nameWithOwner": "acme/shop"}})
		}
	}
	return object{"data": object{"repository": object{"object": object{"associatedPullRequests": object{"nodes": nodes}}}}}
}
