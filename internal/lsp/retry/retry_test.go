package retry

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"

	"github.com/tine-search/tine/internal/api"
)

func TestCallGivesUp(t *testing.T) {
	for problem, want := range map[api.Problem]int{
		api.RateLimited: maxRateRetries + 1, api.Overloaded: maxRetries + 1, api.NotReady: maxRetries + 1, api.NotFound: 1,
	} {
		synctest.Test(t, func(t *testing.T) {
			calls := 0
			_, err := Call(t.Context(), func(context.Context, string) (string, error) {
				calls++
				return "", api.Errorf(problem, "no")
			}, "")
			if calls != want || !Is(err, problem) {
				t.Errorf("%v: %d calls ended in %v, want %d", problem, calls, err, want)
			}
		})
	}
}

func TestCallStopsWhenCancelled(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		_, err := Call(ctx, func(context.Context, string) (string, error) {
			cancel()
			return "", api.Errorf(api.RateLimited, "no")
		}, "")
		if !errors.Is(err, context.Canceled) {
			t.Errorf("got %v", err)
		}
	})
}
