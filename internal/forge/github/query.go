package github

import (
	_ "embed" // for the queries
	"strings"
	"time"
)

var (
	//go:embed queries/merged.graphql
	mergedQuery string
	//go:embed queries/single.graphql
	singleQuery string
	//go:embed queries/period.graphql
	periodQuery string
	//go:embed queries/fields.graphql
	fields string
)

// MergedQuery is the GraphQL query that records every merged pull request.
func MergedQuery() string { return mergedQuery + fields }

// SingleQuery is the GraphQL query that records one pull request in full.
func SingleQuery() string { return singleQuery + fields }

// PeriodQuery is the GraphQL query that records the pull requests merged from
// one time to another. A zero time is no bound.
func PeriodQuery(since, until time.Time) string {
	bound := func(t time.Time) string {
		if t.IsZero() {
			return "*"
		}
		return t.UTC().Format(time.RFC3339)
	}
	return strings.Replace(periodQuery, "PERIOD", bound(since)+".."+bound(until), 1) + fields
}
