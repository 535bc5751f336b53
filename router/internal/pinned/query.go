package pinned

import (
	"errors"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/lang/detect"
	"github.com/tine-search/tine/internal/query"
)

// ParseQuery parses a query, checks the repos that it names, and narrows the selection by its repo filters.
func (r *Request) ParseQuery(input query.Input) (*query.Query, wire.Question, error) {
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
		if repo, ok := expr.(*query.Repo); ok && err == nil && r.ReposWhere(repo.Match).IsEmpty() {
			problem := api.Errorf(api.BadQuery, "no repo matches %s; %s", repo.Source, r.knownRepos())
			problem.Offset = &repo.Offset
			err = problem
		}
	}
	query.Walk(parsed.Filters, check)
	if parsed.Expr != nil {
		query.Walk(parsed.Expr, check)
	}
	for _, base := range parsed.NotIn {
		check(base, false)
		question.NotIn = append(question.NotIn, r.ReposWhere(base.Match).ToArray()...)
	}

	for _, filter := range parsed.Filters {
		if _, ofFiles := query.DependsOn(filter); !ofFiles {
			passing := r.ReposWhere(func(name string) bool { return query.Passes(filter, name, "", nil) })
			passing.And(r.Selected)
			r.Selected = passing
		}
	}
	return parsed, question, err
}

// ParseFilter is ParseQuery for a request that has no query, and perhaps no filter.
func (r *Request) ParseFilter(filter string) (*query.Query, wire.Question, error) {
	return r.ParseQuery(FilterInput(filter))
}

// FilterInput returns a query of which only the filter is to be used.
// The parser refuses an empty query, so it has a placeholder term.
func FilterInput(filter string) query.Input {
	return query.Input{Text: "_", Literal: true, Filter: filter}
}

// ParseSeparableFilter is ParseFilter for a request that treats the same files in all of its repos.
// It returns the filters of files.
func (r *Request) ParseSeparableFilter(filter string) (fileFilters query.And, _ wire.Question, _ error) {
	parsed, question, err := r.ParseFilter(filter)
	if err != nil {
		return nil, question, err
	}
	if len(parsed.NotIn) > 0 {
		return nil, question, api.Errorf(api.BadQuery, "this filter takes repo:, path:, lang: and is:, not notin:")
	}
	for _, part := range parsed.Filters {
		switch ofRepos, ofFiles := query.DependsOn(part); {
		case ofRepos && ofFiles:
			return nil, question, api.Errorf(api.BadQuery, "this filter cannot have repo: in a group with a filter of files")
		case ofFiles:
			fileFilters = append(fileFilters, part)
		}
	}
	return fileFilters, question, nil
}

// ReposPassing returns those of some repos in which a file passes the filters of a query that was parsed here.
func (r *Request) ReposPassing(file *wire.SourceFile, repos *roaring.Bitmap, filters query.And) *roaring.Bitmap {
	traits := (*query.FileTraits)(&file.Traits)
	for _, filter := range filters {
		switch ofRepos, ofFiles := query.DependsOn(filter); {
		case !ofFiles: // It has already narrowed the selection.
		case ofRepos:
			passes := func(name string) bool { return query.Passes(filter, name, file.Path, traits) }
			repos = roaring.And(repos, r.ReposWhere(passes))
		case !query.Passes(filter, "", file.Path, traits):
			return roaring.New()
		}
	}
	return repos
}
