package cxx

import (
	"context"
	"slices"

	"github.com/tine-search/tine/router/internal/xref/solve"
)

// Functions returns the declarations of the functions that some matches of one name declare. Each stands for its own
// overload, and has the parameter types that the front end worked out.
func (r *Resolver) Functions(ctx context.Context, matches []solve.Match) (functions []solve.Match, _ error) {
	var sites []site
	for i := range matches {
		if IsFunction(&matches[i]) {
			sites = append(sites, siteOf(matches[i].Def, matches[i].Repos))
		}
	}
	results, err := r.analyzeSites(ctx, sites, task{})
	for _, a := range slices.Concat(results...) {
		for use := range a.declared {
			if e := use.Entities[0]; e.OwnName == matches[0].Name && e.Parameters() != "" {
				functions = append(functions, a.matches(e, use.Confidence)...)
			}
		}
	}
	return functions, err
}
