package job

import (
	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/lang/detect"
	"github.com/tine-search/tine/internal/query"
	"github.com/tine-search/tine/internal/storage/table"
)

// ParseQuery parses a request's query.
func ParseQuery(input query.Input) (*query.Query, error) {
	parsed, err := query.Parse(input, detect.Lookup)
	if err != nil {
		return nil, api.Errorf(api.BadQuery, "%v", err)
	}
	return parsed, nil
}

// A Filter is made of path:, lang: and is: filters, which depend on a row alone. A row must pass them all.
type Filter query.And

// FilterOf returns those of a query's filters that name no repo.
func FilterOf(q *query.Query) Filter {
	var filter Filter
	for _, part := range q.Filters {
		if ofRepos, _ := query.DependsOn(part); !ofRepos {
			filter = append(filter, part)
		}
	}
	return filter
}

// Passes reports whether a row passes the filter.
func (f Filter) Passes(row *table.Row) bool {
	for _, part := range f {
		if !passes(part, row) {
			return false
		}
	}
	return true
}

func passes(filter query.Expr, row *table.Row) bool {
	switch f := filter.(type) {
	case query.And:
		return Filter(f).Passes(row)
	case query.Or:
		for _, part := range f {
			if passes(part, row) {
				return true
			}
		}
		return false
	case *query.Not:
		return !passes(f.Of, row)
	case *query.Path:
		return f.Match(row.Path)
	case *query.Lang:
		return row.Language == f.Name
	case *query.Is:
		return f.Trait == query.Generated && row.Generated ||
			f.Trait == query.Test && row.Test ||
			f.Trait == query.Vendored && row.Vendored
	}
	panic("job: unknown kind of filter")
}
