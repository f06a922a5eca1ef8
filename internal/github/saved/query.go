package saved

import _ "embed" // for the queries

var (
	//go:embed queries/merged.graphql
	mergedQuery string
	//go:embed queries/single.graphql
	singleQuery string
	//go:embed queries/fields.graphql
	fields string
)

// MergedQuery is the GraphQL query that records every merged pull request.
func MergedQuery() string { return mergedQuery + fields }

// SingleQuery is the GraphQL query that records one pull request in full.
func SingleQuery() string { return singleQuery + fields }
