// Package access is authentication and authorization: who a request comes from, which repos it may see, and its
// rate limit.
package access

import (
	"context"
	"crypto/sha256"
	"fmt"
	"log/slog"
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/tine-search/tine/internal/api"
)

// Config says how requests are authenticated.
type Config struct {
	// TokenFile turns tokens on. Without it everyone sees every repo.
	TokenFile string
	// Rate is the limit, in requests a second, for entries that set none. Zero is no limit.
	Rate float64
	// UserHeader holds a user's name, and is trusted only from TrustedProxies.
	UserHeader     string
	TrustedProxies []netip.Prefix
	Logger         *slog.Logger
}

// A Guard authenticates requests against the last valid version of the token file.
type Guard struct {
	config Config
	grants atomic.Pointer[grants]
	// content is the token file in use, and lastError why its last try failed.
	content   []byte
	lastError atomic.Pointer[string]
}

// New reads the token file, if there is one.
func New(config Config) (*Guard, error) {
	guard := &Guard{config: config}
	guard.grants.Store(&grants{})
	if guard.Enabled() {
		if _, err := guard.load(); err != nil {
			return nil, fmt.Errorf("token file %s: %w", config.TokenFile, err)
		}
	}
	return guard, nil
}

// Enabled reports whether tokens are on.
func (g *Guard) Enabled() bool { return g.config.TokenFile != "" }

// Authenticate returns the request's context with its caller and scope, and counts it against the caller's rate.
// An error is an *api.Error, and comes with a context that sees no repo.
func (g *Guard) Authenticate(r *http.Request) (context.Context, error) {
	if !g.Enabled() {
		return r.Context(), nil
	}
	caller, err := g.identify(r)
	if err == nil && !caller.grant.allow(caller.Name) {
		err = api.Errorf(api.RateLimited, "%q is over its limit of %g requests a second", caller.Name, caller.grant.rate)
	}
	ctx := context.WithValue(r.Context(), authResultKey{}, authResult{caller, err})
	switch {
	case err != nil:
		return api.WithScope(ctx, func(string) bool { return false }), err
	case slices.Contains(caller.grant.repos, "*"):
		return ctx, nil
	}
	return api.WithScope(ctx, caller.CanRead), nil
}

// identify tries a bearer token, then the user header from a trusted proxy, then a cookie.
func (g *Guard) identify(r *http.Request) (*Caller, error) {
	scheme, secret, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if strings.EqualFold(scheme, "Bearer") {
		caller, err := g.byToken(secret)
		if err == nil {
			caller.isBearer = true
		}
		return caller, err
	}
	if names := r.Header.Values(g.config.UserHeader); len(names) > 0 && g.fromProxy(r) {
		return g.byUser(names)
	}
	if secret, signedIn := cookieToken(r); signedIn {
		return g.byToken(secret)
	}
	return nil, api.Errorf(api.Unauthorized, "this server needs a token, sent as \"Authorization: Bearer TOKEN\"")
}

func (g *Guard) byToken(secret string) (*Caller, error) {
	// The lookup is by hash, so its timing reveals nothing about a secret.
	secret = strings.TrimSpace(secret)
	found := g.grants.Load().tokens[sha256.Sum256([]byte(secret))]
	if found == nil || secret == "" {
		return nil, api.Errorf(api.Unauthorized, "the token is unknown or has been revoked")
	}
	return &Caller{Name: found.name, grant: found}, nil
}

func (g *Guard) byUser(names []string) (*Caller, error) {
	// A proxy that adds to the header, where it should replace it, passes on whatever name its client made up.
	name := names[0]
	if len(names) > 1 || name == "" || strings.Contains(name, ",") {
		return nil, api.Errorf(api.Unauthorized, "the %s header must hold exactly one name", g.config.UserHeader)
	}
	for _, user := range g.grants.Load().users {
		if globMatch(user.name, name) {
			return &Caller{Name: name, IsUser: true, grant: user}, nil
		}
	}
	return nil, api.Errorf(api.Forbidden, "the user %.100q has no access to this server", name)
}

func (g *Guard) fromProxy(r *http.Request) bool {
	peer, err := netip.ParseAddrPort(r.RemoteAddr)
	return err == nil && slices.ContainsFunc(g.config.TrustedProxies, func(proxy netip.Prefix) bool {
		return proxy.Contains(peer.Addr().Unmap().WithZone(""))
	})
}
