package access

import (
	"context"
	"math"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/time/rate"
)

// A grant is an active entry of the token file. It survives reloads that do not change the entry.
type grant struct {
	entry
	revoked atomic.Bool
	// limiters holds a *rate.Limiter for each name: the token's, or that of each user who matches.
	limiters sync.Map
}

func (e *entry) equal(other *entry) bool {
	return e.name == other.name && e.hash == other.hash && e.rate == other.rate && e.burst == other.burst &&
		slices.Equal(e.repos, other.repos)
}

// allow counts one request against a caller's rate limit, and reports whether it is within the limit.
func (g *grant) allow(name string) bool {
	if g.rate == 0 {
		return true
	}
	limiter, known := g.limiters.Load(name)
	if !known {
		burst := g.burst
		if burst == 0 {
			burst = int(min(math.Ceil(g.rate), math.MaxInt32))
		}
		limiter, _ = g.limiters.LoadOrStore(name, rate.NewLimiter(rate.Limit(g.rate), burst))
	}
	return limiter.(*rate.Limiter).Allow()
}

// A Caller is a known token or user.
type Caller struct {
	Name string
	// IsUser says that the name came from a trusted proxy. Otherwise it is the name of a token.
	IsUser bool
	// isBearer says that the token came in the Authorization header, and so not from a browser.
	isBearer bool
	grant    *grant
}

// CanRead reports whether the caller may see a repo.
func (c *Caller) CanRead(repo string) bool {
	return slices.ContainsFunc(c.grant.repos, func(pattern string) bool { return globMatch(pattern, repo) })
}

// ScopeKey is a cache key: it is equal for callers that have the same repo patterns.
func (c *Caller) ScopeKey() string { return strings.Join(c.grant.repos, "\x00") }

// RetryAfter is how many seconds a rate-limited caller must wait before its next request.
func (c *Caller) RetryAfter() int { return int(min(math.Ceil(1/c.grant.rate), math.MaxInt32)) }

// Revoked reports whether the caller's entry has been changed or removed since it was authenticated.
func (c *Caller) Revoked() bool { return c.grant.revoked.Load() }

type authResultKey struct{}

type authResult struct {
	caller  *Caller
	authErr error
}

// CallerOf returns the caller of a context from Authenticate. It is nil if the caller is unknown or tokens are off.
func CallerOf(ctx context.Context) *Caller {
	result, _ := ctx.Value(authResultKey{}).(authResult)
	return result.caller
}

// AuthError returns the error that Authenticate returned with a context.
func AuthError(ctx context.Context) error {
	result, _ := ctx.Value(authResultKey{}).(authResult)
	return result.authErr
}
