// Package parallel runs the steps of a request side by side.
package parallel

import (
	"cmp"
	"context"

	"golang.org/x/sync/errgroup"

	"github.com/tine-search/tine/router/internal/panics"
)

// For calls a function for each index below a count, up to limit at once, until one fails or the context ends.
// It returns the error of the lowest index, so that the answer does not depend on which call fails soonest.
func For(ctx context.Context, count, limit int, do func(i int) error) error {
	errs := make([]error, count)
	group, unfailed := errgroup.WithContext(ctx)
	group.SetLimit(limit)
	for i := 0; i < count && unfailed.Err() == nil; i++ {
		group.Go(func() error {
			errs[i] = panics.Catch(func() error { return do(i) })
			return errs[i]
		})
	}
	_ = group.Wait()
	return cmp.Or(append(errs, ctx.Err())...)
}
