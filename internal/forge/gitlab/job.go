package gitlab

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"dokimi/internal/forge"
	"dokimi/internal/prose/text"
	"dokimi/internal/record"
)

// readJob reads the variables of a pipeline.
func readJob(getenv func(string) string) (job forge.Job, inCI bool, err error) {
	if getenv("GITLAB_CI") != "true" {
		return job, false, nil
	}
	job = forge.Job{
		Site: forge.Site{
			URL: getenv("CI_SERVER_URL"), API: strings.TrimRight(getenv("CI_API_V4_URL"), "/"),
			// A fork's pipeline runs in the fork, and its merge request is the parent's.
			Project: cmp.Or(getenv("CI_MERGE_REQUEST_PROJECT_PATH"), getenv("CI_PROJECT_PATH")),
		},
		Head: getenv("CI_COMMIT_SHA"), DefaultBranch: getenv("CI_DEFAULT_BRANCH"),
		PostOptions: []string{"--code-quality", "gl-code-quality-report.json"}, Instead: []string{"--annotations"},
	}
	iid := getenv("CI_MERGE_REQUEST_IID")
	if iid == "" {
		job.Branch, job.Before = getenv("CI_COMMIT_BRANCH"), getenv("CI_COMMIT_BEFORE_SHA")
		return job, true, nil
	}
	if job.Number, err = strconv.Atoi(iid); err != nil {
		return job, true, fmt.Errorf("CI_MERGE_REQUEST_IID must be a number, not %q", iid)
	}
	job.Branch, job.Base = getenv("CI_MERGE_REQUEST_TARGET_BRANCH_NAME"), getenv("CI_MERGE_REQUEST_DIFF_BASE_SHA")
	if getenv("CI_MERGE_REQUEST_EVENT_TYPE") == "merge_train" { // whose commit holds other merge requests too
		job.Base = cmp.Or(getenv("CI_MERGE_REQUEST_TARGET_BRANCH_SHA"), job.Base)
		return job, true, nil
	}
	job.Head = cmp.Or(getenv("CI_MERGE_REQUEST_SOURCE_BRANCH_SHA"), job.Head) // set where a trial merge is checked out
	// The job's own token can neither post nor read threads.
	job.CanPost = strings.TrimSpace(getenv(tokenVariable)) != ""
	return job, true, nil
}

// violation is an entry of a Code Quality report.
type violation struct {
	Description string `json:"description"`
	CheckName   string `json:"check_name"`
	Fingerprint string `json:"fingerprint"`
	Severity    string `json:"severity"`
	Location    struct {
		Path  string `json:"path"`
		Lines struct {
			Begin int `json:"begin"`
		} `json:"lines"`
	} `json:"location"`
}

// CodeQuality writes a tool's findings as the report that GitLab shows in a merge request.
func CodeQuality(tool string, findings []record.Finding) ([]byte, error) {
	severities := []string{"info", "minor", "major", "blocker"}
	report := make([]violation, len(findings))
	seen := map[string]int{}
	for i, f := range findings {
		v := &report[i]
		v.CheckName = cmp.Or(f.Rule, tool, "review")
		v.Description = text.OneLine(cmp.Or(f.Message, v.CheckName), 4000)
		v.Severity = severities[record.SeverityRank(f.Severity)]
		v.Location.Path, v.Location.Lines.Begin = cmp.Or(f.File, "."), max(int(f.Line), 1)
		// GitLab shows one entry for each fingerprint, and calls it new if that has changed. So it has a count, and no line.
		identity := fmt.Sprintf("%q", []string{tool, f.File, f.Rule, f.Message})
		seen[identity]++
		v.Fingerprint = fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, identity, seen[identity])))
	}
	return json.Marshal(report)
}
