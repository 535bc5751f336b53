package engine

import (
	"context"
	"fmt"
	"strings"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/storage/catalog"
)

// Repos lists the repos that the caller may see.
func (e *Engine) Repos(ctx context.Context, request *api.ReposRequest) (*api.Repos, error) {
	q, err := e.begin(ctx, request.At, false)
	if err != nil {
		return nil, err
	}
	answer := &api.Repos{Repos: make([]api.Repo, len(q.visible)), Generation: q.generation.Number}
	for i, repo := range q.visible {
		answer.Repos[i] = api.Repo{
			Name: repo.Name, Revision: repo.Revision, IndexedAt: repo.IndexedAt,
			Files: repo.Files, Skipped: repo.Skipped, Bytes: repo.Bytes, Link: repo.Link,
		}
	}
	return answer, nil
}

// reposWhere returns the ids of the visible repos whose names pass a test.
func (q *inquiry) reposWhere(passes func(name string) bool) *roaring.Bitmap {
	ids := roaring.New()
	for i := range q.visible {
		if passes(q.visible[i].Name) {
			ids.Add(q.visible[i].ID)
		}
	}
	return ids
}

// repo finds a visible repo by its name.
func (q *inquiry) repo(name string) (*catalog.Repo, error) {
	if name == "" {
		return nil, api.Errorf(api.BadRequest, "name a repo; %s", q.knownRepos())
	}
	for i := range q.visible {
		if q.visible[i].Name == name {
			return &q.visible[i], nil
		}
	}
	return nil, api.Errorf(api.NotFound, "there is no repo %q; %s", name, q.knownRepos())
}

// selectRepo makes the inquiry about one repo.
func (q *inquiry) selectRepo(name string) error {
	repo, err := q.repo(name)
	if err == nil {
		q.selected = roaring.BitmapOf(repo.ID)
	}
	return err
}

// knownRepos helps whoever has mistyped a name.
func (q *inquiry) knownRepos() string {
	const shown = 10
	if len(q.visible) == 0 {
		return "none is indexed"
	}
	var names []string
	for _, repo := range q.visible[:min(shown, len(q.visible))] {
		names = append(names, repo.Name)
	}
	if len(q.visible) > shown {
		names = append(names, fmt.Sprintf("and %d more", len(q.visible)-shown))
	}
	return "the repos are " + strings.Join(names, ", ")
}

// namesOf returns the names of some visible repos, sorted.
func (q *inquiry) namesOf(ids *roaring.Bitmap) []string {
	names := make([]string, 0, ids.GetCardinality())
	for i := 0; i < len(q.visible) && len(names) < cap(names); i++ {
		if ids.Contains(q.visible[i].ID) {
			names = append(names, q.visible[i].Name)
		}
	}
	return names
}
