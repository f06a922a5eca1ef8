package github

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"

	"dokimi/internal/forge"
)

// event is what we need of the event that started a workflow.
type event struct {
	Before      string `json:"before"`
	PullRequest struct {
		Number int      `json:"number"`
		Head   eventRef `json:"head"`
		Base   eventRef `json:"base"`
	} `json:"pull_request"`
	MergeGroup struct {
		HeadRef string `json:"head_ref"`
		BaseSHA string `json:"base_sha"`
	} `json:"merge_group"`
	Repository eventRepository `json:"repository"`
}

type eventRef struct {
	Ref  string          `json:"ref"`
	SHA  string          `json:"sha"`
	Repo eventRepository `json:"repo"`
}

type eventRepository struct {
	FullName      string `json:"full_name"`
	DefaultBranch string `json:"default_branch"`
}

// queueBranch is how a merge queue names its branch after the pull request.
var queueBranch = regexp.MustCompile(`/pr-(\d+)-[0-9a-f]+$`)

// ReadJob reads the variables and the event of GitHub Actions.
func ReadJob(getenv func(string) string) (job forge.Job, inCI bool, err error) {
	if getenv("GITHUB_ACTIONS") != "true" {
		return job, false, nil
	}
	e, err := readEvent(getenv("GITHUB_EVENT_PATH"))
	pr := e.PullRequest
	job = forge.Job{
		Site: forge.Site{
			URL: getenv("GITHUB_SERVER_URL"), Project: getenv("GITHUB_REPOSITORY"), Account: "github-actions[bot]",
		},
		Number: pr.Number, Head: pr.Head.SHA, Before: e.Before, Base: cmp.Or(pr.Base.SHA, e.MergeGroup.BaseSHA),
		Branch: pr.Base.Ref, DefaultBranch: e.Repository.DefaultBranch,
		PostOptions: []string{"--workflow"}, Instead: []string{"--annotations"},
	}
	if branch, isBranch := strings.CutPrefix(getenv("GITHUB_REF"), "refs/heads/"); isBranch {
		job.Branch = branch
	}
	if getenv("GITHUB_EVENT_NAME") == "schedule" { // which runs on the default branch, and may not name it
		job.DefaultBranch = job.Branch
	}
	if queued := queueBranch.FindStringSubmatch(e.MergeGroup.HeadRef); queued != nil {
		job.Number, _ = strconv.Atoi(queued[1]) // only digits match
	}
	if summary := getenv("GITHUB_STEP_SUMMARY"); summary != "" {
		job.PostOptions = append(job.PostOptions, "--job-summary", summary)
	}
	// The token of a fork's run can only read, and so can that of Dependabot's.
	isOwn := pr.Head.Repo.FullName == job.Site.Project && getenv("GITHUB_ACTOR") != "dependabot[bot]"
	job.CanPost = pr.Number != 0 && (isOwn || getenv("GITHUB_EVENT_NAME") == "pull_request_target")
	return job, true, err
}

func readEvent(file string) (e event, err error) {
	if file == "" {
		return e, nil
	}
	content, err := os.ReadFile(file)
	if err == nil {
		err = json.Unmarshal(content, &e)
	}
	if err != nil {
		return e, fmt.Errorf("the workflow's event, in GITHUB_EVENT_PATH, cannot be read: %w", err)
	}
	return e, nil
}
