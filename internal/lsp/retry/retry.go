// Package retry repeats a request that a server rejects as rate limited, overloaded or not ready.
package retry

import (
	"context"
	"errors"
	"math/rand/v2"
	"time"

	"github.com/tine-search/tine/internal/api"
)

const (
	firstPause = 50 * time.Millisecond
	maxPause   = time.Second
	// maxRetries give a server that is overloaded or not ready about six seconds.
	maxRetries = 10
	// maxRateRetries give about 30 seconds. Concurrent requests share a rate limit, so each may lose several turns.
	maxRateRetries = 34
)

// Call sends a request until the server takes it. One question from an editor needs several requests in a row, which
// may be more than a token's rate allows.
func Call[Request, Response any](
	ctx context.Context, send func(context.Context, Request) (Response, error), request Request,
) (Response, error) {
	pause := firstPause
	for retries := 0; ; retries++ {
		response, err := send(ctx, request)
		if retries >= retriesFor(err) {
			return response, err
		}
		select {
		case <-ctx.Done():
			return response, ctx.Err()
		// Without jitter, the requests that were rejected together would return together.
		case <-time.After(pause/2 + rand.N(pause)):
		}
		pause = min(2*pause, maxPause)
	}
}

func retriesFor(err error) int {
	switch {
	case Is(err, api.RateLimited):
		return maxRateRetries
	case Is(err, api.Overloaded), Is(err, api.NotReady):
		return maxRetries
	}
	return 0
}

// Is reports whether an error is a server's, and of a kind.
func Is(err error, problem api.Problem) bool {
	failure, isAPIError := errors.AsType[*api.Error](err)
	return isAPIError && failure.Problem == problem
}
