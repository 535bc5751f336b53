// Package retry repeats a request that a server rejects as rate limited, overloaded or not ready.
package retry

import (
	"context"
	"errors"
	"time"

	"github.com/tine-search/tine/internal/api"
)

// The pauses double, so a request is given up after about six seconds.
const (
	firstPause = 50 * time.Millisecond
	maxRetries = 7
)

// Call sends a request until the server takes it. One question from an editor needs several requests in a row, which
// may be more than a token's rate allows.
func Call[Request, Response any](
	ctx context.Context, send func(context.Context, Request) (Response, error), request Request,
) (Response, error) {
	for retries := 0; ; retries++ {
		response, err := send(ctx, request)
		isRetryable := Is(err, api.RateLimited) || Is(err, api.Overloaded) || Is(err, api.NotReady)
		if retries == maxRetries || !isRetryable {
			return response, err
		}
		select {
		case <-ctx.Done():
			return response, ctx.Err()
		case <-time.After(firstPause << retries):
		}
	}
}

// Is reports whether an error is a server's, and of a kind.
func Is(err error, problem api.Problem) bool {
	failure, isAPIError := errors.AsType[*api.Error](err)
	return isAPIError && failure.Problem == problem
}
