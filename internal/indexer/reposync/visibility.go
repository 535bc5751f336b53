package reposync

import (
	"context"
	"errors"
	"slices"

	"github.com/tine-search/tine/internal/indexer/source"
)

var errNotConfirmed = errors.New("the host does not confirm that it is still public; the next sync asks again")

// A fetchCheck says whether an entry's fetched trees may be indexed. It runs outside the loop.
type fetchCheck func(context.Context, []*source.Tree) error

// visibilityCheck asks the host again once the token has fetched a new commit for a public name. The fetch may have
// waited for hours since the listing, and the token reads a repository that has turned private meanwhile.
func (s *Syncer) visibilityCheck(e *entry) fetchCheck {
	repository := repositoryOf(e.name)
	if e.login == nil || e.login.Password == "" || repository.Private {
		return func(context.Context, []*source.Tree) error { return nil }
	}
	stored, asked := s.stored, e.tracker.source
	isNew := func(tree *source.Tree) bool {
		held := stored.Repo(tree.Name)
		return held == nil || held.Revision != tree.Revision
	}
	return func(ctx context.Context, trees []*source.Tree) error {
		if !slices.ContainsFunc(trees, isNew) {
			return nil
		}
		session, err := s.hosts.Open(asked)
		if err == nil && !session.IsUnchanged(ctx, repository) {
			return errNotConfirmed
		}
		return err
	}
}
