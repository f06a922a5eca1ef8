package github

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"dokimi/internal/forge"
)

// queueBranch is how a merge queue names its branch after the pull request.
var queueBranch = regexp.MustCompile(`/pr-(\d+)-[0-9a-f]+$`)

// ReadJob reads the variables and the event of GitHub Actions.
func ReadJob(getenv func(string) string) (job forge.Job, inCI bool, err error) {
	if getenv("GITHUB_ACTIONS") != "true" {
		return job, false, nil
	}
	event, err := readEvent(getenv("GITHUB_EVENT_PATH"))
	pr, queue, name := event.Get("pull_request"), event.Get("merge_group"), getenv("GITHUB_EVENT_NAME")
	job = forge.Job{
		Site:   forge.Site{URL: getenv("GITHUB_SERVER_URL"), Project: getenv("GITHUB_REPOSITORY"), Account: "github-actions[bot]"},
		Number: int(pr.Get("number").Int()), Head: pr.Get("head.sha").Str, Before: event.Get("before").Str,
		Base:   cmp.Or(pr.Get("base.sha").Str, queue.Get("base_sha").Str),
		Branch: pr.Get("base.ref").Str, DefaultBranch: event.Get("repository.default_branch").Str,
		PostOptions: []string{"--workflow"}, Instead: []string{"--annotations"},
	}
	if branch, isBranch := strings.CutPrefix(getenv("GITHUB_REF"), "refs/heads/"); isBranch {
		job.Branch = branch
	}
	if name == "schedule" { // which runs on the default branch, and may not name it
		job.DefaultBranch = job.Branch
	}
	if queued := queueBranch.FindStringSubmatch(queue.Get("head_ref").Str); queued != nil {
		job.Number, _ = strconv.Atoi(queued[1]) // only digits match
	}
	if summary := getenv("GITHUB_STEP_SUMMARY"); summary != "" {
		job.PostOptions = append(job.PostOptions, "--job-summary", summary)
	}
	// The token of a fork's run can only read, and so can that of Dependabot's.
	isOwn := pr.Get("head.repo.full_name").Str == job.Site.Project && getenv("GITHUB_ACTOR") != "dependabot[bot]"
	job.CanPost = pr.IsObject() && (isOwn || name == "pull_request_target")
	return job, true, err
}

func readEvent(file string) (event gjson.Result, err error) {
	if file == "" {
		return event, nil
	}
	content, err := os.ReadFile(file)
	if err != nil {
		return event, fmt.Errorf("GITHUB_EVENT_PATH: %w", err)
	}
	if !json.Valid(content) {
		return event, fmt.Errorf("GITHUB_EVENT_PATH: %s is not JSON", file)
	}
	return gjson.ParseBytes(content), nil
}
