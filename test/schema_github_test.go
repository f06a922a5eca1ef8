package test

import (
	"cmp"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"os"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/validator"

	"dokimi/internal/forge/github"
)

// schemaVariable names GitHub's schema.graphql, gzipped. It is not part of the project.
const schemaVariable = "DOKIMI_GITHUB_SCHEMA"

var gitHubSchema = sync.OnceValues(func() (*ast.Schema, error) {
	file, err := os.Open(cmp.Or(os.Getenv(schemaVariable), "../../shared/github/schema.graphql.gz"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer file.Close()
	unzipped, err := gzip.NewReader(file)
	if err != nil {
		return nil, err
	}
	source, err := io.ReadAll(unzipped)
	if err != nil {
		return nil, err
	}
	return gqlparser.LoadSchema(&ast.Source{Input: string(source)})
})

// validate returns the parsed query, or nil if there is no schema.
func validate(t testing.TB, query string, variables object) *ast.QueryDocument {
	t.Helper()
	schema, err := gitHubSchema()
	if err != nil {
		t.Error(err)
	}
	if schema == nil {
		return nil
	}
	document, problems := gqlparser.LoadQueryWithRules(schema, query, nil)
	if len(problems) > 0 {
		t.Errorf("%s\nis not valid: %v", query, problems)
	} else if _, err := validator.VariableValues(schema, document.Operations[0], variables); err != nil {
		t.Errorf("the variables %v are not valid: %v", variables, err)
	}
	return document
}

func TestRequestsAreValidatedAgainstGitHubsSchema(t *testing.T) {
	t.Parallel()
	for _, query := range []string{github.MergedQuery(), github.SingleQuery(), github.PeriodQuery(time.Now(), time.Time{})} {
		document := validate(t, query, object{"owner": "acme", "name": "shop", "number": 1})
		if document == nil {
			t.Skipf("set %s to check all requests against GitHub's schema", schemaVariable)
		}
		if nodes := countNodes(document.Operations[0].SelectionSet); nodes > 500_000 || strings.Count(query, "pageInfo {") != 1 {
			t.Errorf("%s\nasks for %d nodes, or has a second pageInfo for gh to follow", query, nodes)
		}
	}
}

func countNodes(selections ast.SelectionSet) (nodes int) {
	for _, selection := range selections {
		switch s := selection.(type) {
		case *ast.FragmentSpread:
			nodes += countNodes(s.Definition.SelectionSet)
		case *ast.InlineFragment:
			nodes += countNodes(s.SelectionSet)
		case *ast.Field:
			if first := s.Arguments.ForName("first"); first != nil {
				size, _ := strconv.Atoi(first.Value.Raw)
				nodes += size * (1 + countNodes(s.SelectionSet))
			} else {
				nodes += countNodes(s.SelectionSet)
			}
		}
	}
	return nodes
}
