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

// Reading the file, unlike watching it, also sees a swapped link, which is how Kubernetes changes a secret.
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

// Reload puts a changed token file in force, or keeps the old tokens and logs why. Calls must not overlap.
func (g *Guard) Reload() {
	changed, err := g.load()
	if err != nil {
		message := err.Error()
		if last := g.failure.Swap(&message); last == nil || *last != message {
			g.config.Logger.Error("cannot use the token file; keeping the old tokens", "file", g.config.TokenFile, "error", message)
		}
		return
	}
	if mended := g.failure.Swap(nil) != nil; changed || mended {
		current := g.grants.Load()
		g.config.Logger.Info("reloaded the token file", "file", g.config.TokenFile, "tokens", len(current.tokens), "users", len(current.users))
	}
}

// Stale reports whether the last reload failed, so that older tokens are in force.
func (g *Guard) Stale() bool { return g.failure.Load() != nil }

func (g *Guard) load() (changed bool, err error) {
	content, err := os.ReadFile(g.config.TokenFile)
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return false, failure.Err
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
		next.tokens[token.hash] = g.renew(old.tokens[token.hash], token)
	}
	// A user's grant also depends on the entries before it, so the first change withdraws all that follow.
	unchanged := true
	for i, user := range file.users {
		var before *grant
		if unchanged && i < len(old.users) {
			before = old.users[i]
		}
		next.users = append(next.users, g.renew(before, user))
		unchanged = next.users[i] == before
	}
	g.grants.Store(next)
	for hash, token := range old.tokens {
		token.withdrawn.Store(next.tokens[hash] != token)
	}
	for _, user := range old.users {
		user.withdrawn.Store(!slices.Contains(next.users, user))
	}
}

// renew keeps the grant of an unchanged entry, and so what it has spent of its rate.
func (g *Guard) renew(before *grant, now entry) *grant {
	if now.rate == 0 {
		now.rate = g.config.Rate
	}
	if before != nil && before.equal(&now) {
		return before
	}
	return &grant{entry: now}
}
