package github

import "dokimi/internal/forge"

// ReadJob reads the variables of GitHub Actions.
func ReadJob(getenv func(string) string) (job forge.Job, inCI bool, err error) {
	job.Site = forge.Site{URL: getenv("GITHUB_SERVER_URL"), Project: getenv("GITHUB_REPOSITORY")}
	return job, getenv("GITHUB_ACTIONS") == "true", nil
}
