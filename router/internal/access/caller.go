package access

import (
	"context"
	"math"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"unicode/utf8"

	"golang.org/x/time/rate"
)

// A grant is an entry in force. It lasts through reloads that leave its entry as it was.
type grant struct {
	entry
	withdrawn atomic.Bool
	// limiters holds a *rate.Limiter for each name: the token's, or each user's that the proxy vouched for.
	limiters sync.Map
}

func (e *entry) equal(other *entry) bool {
	return e.name == other.name && e.hash == other.hash && e.rate == other.rate && e.burst == other.burst &&
		slices.Equal(e.repos, other.repos)
}

// allow spends one request of a caller's allowance.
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
	// IsUser says that a proxy vouched for the name. Otherwise it is a token's.
	IsUser bool
	grant  *grant
}

// CanRead reports whether the caller may see a repo.
func (c *Caller) CanRead(repo string) bool {
	return slices.ContainsFunc(c.grant.repos, func(pattern string) bool { return matches(pattern, repo) })
}

// ScopeKey is the same text for callers that have the same repos.
func (c *Caller) ScopeKey() string { return strings.Join(c.grant.repos, "\x00") }

// RetryAfter is how many seconds give a caller that is over its rate another request.
func (c *Caller) RetryAfter() int { return int(min(math.Ceil(1/c.grant.rate), math.MaxInt32)) }

// Revoked reports whether the caller's entry has been changed or removed since it was admitted.
func (c *Caller) Revoked() bool { return c.grant.withdrawn.Load() }

type verdictKey struct{}

type verdict struct {
	caller  *Caller
	refusal error
}

// CallerOf returns who a context from Authenticate belongs to. It is nil for a stranger, and where tokens are off.
func CallerOf(ctx context.Context) *Caller {
	known, _ := ctx.Value(verdictKey{}).(verdict)
	return known.caller
}

// AuthError returns the error that Authenticate returned with a context.
func AuthError(ctx context.Context) error {
	known, _ := ctx.Value(verdictKey{}).(verdict)
	return known.refusal
}

// matches compares a whole name with a pattern in which * is any text, slashes too, and ? is any character.
func matches(pattern, name string) bool {
	// After a mismatch, only the last star need take one more character.
	afterStar := ""
	fromStar := ""
	starred := false
	for name != "" {
		_, size := utf8.DecodeRuneInString(name)
		switch {
		case strings.HasPrefix(pattern, "*"):
			pattern = pattern[1:]
			afterStar = pattern
			fromStar = name
			starred = true
		case strings.HasPrefix(pattern, "?"):
			pattern = pattern[1:]
			name = name[size:]
		case strings.HasPrefix(pattern, name[:size]):
			pattern = pattern[size:]
			name = name[size:]
		case starred:
			_, size = utf8.DecodeRuneInString(fromStar)
			fromStar = fromStar[size:]
			pattern = afterStar
			name = fromStar
		default:
			return false
		}
	}
	return strings.Trim(pattern, "*") == ""
}
