package engine

import (
	"errors"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/lang/detect"
	"github.com/tine-search/tine/internal/query"
)

// everyFile is a filter that no file fails, for a request that has none: the empty query is an error.
const everyFile = "path:/^/"

// prepare parses a query, checks the repos that it names, and narrows the selection by its repo filters.
func (q *inquiry) prepare(input query.Input) (*query.Query, wire.Question, error) {
	question := wire.Question{Query: input}
	parsed, err := query.Parse(input, detect.Lookup)
	if bad, ok := errors.AsType[*query.Error](err); ok {
		return nil, question, &api.Error{Problem: api.BadQuery, Detail: bad.Message, Offset: &bad.Offset}
	}
	if err != nil {
		return nil, question, err
	}

	// A typo must never read as "no hits".
	check := func(expr query.Expr, _ bool) {
		if repo, ok := expr.(*query.Repo); ok && err == nil && q.reposWhere(repo.Match).IsEmpty() {
			problem := api.Errorf(api.BadQuery, "no repo matches %s; %s", repo.Source, q.knownRepos())
			problem.Offset, err = &repo.Offset, problem
		}
	}
	query.Walk(parsed.Filters, check)
	if parsed.Expr != nil {
		query.Walk(parsed.Expr, check)
	}
	for _, base := range parsed.NotIn {
		check(base, false)
		question.NotIn = append(question.NotIn, q.reposWhere(base.Match).ToArray()...)
	}

	for _, filter := range parsed.Filters {
		if _, ofFiles := query.DependsOn(filter); !ofFiles {
			passing := q.reposWhere(func(name string) bool { return passes(filter, name, nil) })
			passing.And(q.selected)
			q.selected = passing
		}
	}
	return parsed, question, err
}

// prepareFilter is prepare for a request that has no query, and perhaps no filter.
func (q *inquiry) prepareFilter(filter string) (*query.Query, wire.Question, error) {
	return q.prepare(query.Input{Text: everyFile, Filter: filter})
}

// passes evaluates a filter for a repo. ofFile, which may be nil, evaluates the parts that look at a file.
func passes(filter query.Expr, name string, ofFile func(query.Expr) bool) bool {
	switch f := filter.(type) {
	case *query.Repo:
		return f.Match(name)
	case *query.Not:
		return !passes(f.Of, name, ofFile)
	case query.Or:
		for _, part := range f {
			if passes(part, name, ofFile) {
				return true
			}
		}
		return false
	case query.And:
		for _, part := range f {
			if !passes(part, name, ofFile) {
				return false
			}
		}
	default:
		return ofFile == nil || ofFile(filter)
	}
	return true
}
