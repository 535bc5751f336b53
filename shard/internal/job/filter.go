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
		if !query.Passes(part, "", row.Path, (*query.FileTraits)(&row.Traits)) {
			return false
		}
	}
	return true
}
