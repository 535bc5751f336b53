package access

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"io/fs"
	"os"
	"slices"
	"time"
)

// The file is polled rather than watched, which also notices a swapped symlink: how Kubernetes updates a secret.
const reloadInterval = time.Second

type grants struct {
	tokens map[[sha256.Size]byte]*grant
	// users are in the file's order: the first that matches a name counts.
	users []*grant
}

// Watch reloads the token file until the context ends.
func (g *Guard) Watch(ctx context.Context) {
	ticker := time.NewTicker(reloadInterval)
	defer ticker.Stop()
	for g.Enabled() {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
			g.Reload()
		}
	}
}

// Reload applies a changed token file, or keeps the old tokens and logs why. Calls must not overlap.
func (g *Guard) Reload() {
	changed, err := g.load()
	if err != nil {
		message := err.Error()
		if last := g.lastError.Swap(&message); last == nil || *last != message {
			g.config.Logger.Error("cannot use the token file; keeping the old tokens",
				"file", g.config.TokenFile, "error", message)
		}
		return
	}
	recovered := g.lastError.Swap(nil) != nil
	if changed || recovered {
		current := g.grants.Load()
		g.config.Logger.Info("reloaded the token file",
			"file", g.config.TokenFile, "tokens", len(current.tokens), "users", len(current.users))
	}
}

// Stale reports whether the last reload failed, so that older tokens are still in use.
func (g *Guard) Stale() bool { return g.lastError.Load() != nil }

func (g *Guard) load() (changed bool, err error) {
	content, err := os.ReadFile(g.config.TokenFile)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return false, pathErr.Err
	}
	if err != nil || g.content != nil && bytes.Equal(content, g.content) {
		return false, err
	}
	file, err := parseFile(content)
	if err != nil {
		return false, err
	}
	g.content = content
	g.replace(file)
	return true, nil
}

func (g *Guard) replace(file *tokenFile) {
	old := g.grants.Load()
	next := &grants{tokens: map[[sha256.Size]byte]*grant{}}
	for _, token := range file.tokens {
		next.tokens[token.hash] = g.reuseGrant(old.tokens[token.hash], token)
	}
	// A user's grant also depends on the entries before it, so the first change revokes all that follow.
	unchanged := true
	for i, user := range file.users {
		var before *grant
		if unchanged && i < len(old.users) {
			before = old.users[i]
		}
		next.users = append(next.users, g.reuseGrant(before, user))
		unchanged = next.users[i] == before
	}
	g.grants.Store(next)
	for hash, token := range old.tokens {
		token.revoked.Store(next.tokens[hash] != token)
	}
	for _, user := range old.users {
		user.revoked.Store(!slices.Contains(next.users, user))
	}
}

// reuseGrant keeps the grant of an unchanged entry, and with it the state of its rate limiters.
func (g *Guard) reuseGrant(before *grant, now entry) *grant {
	if now.rate == 0 {
		now.rate = g.config.Rate
	}
	if before != nil && before.equal(&now) {
		return before
	}
	return &grant{entry: now}
}
