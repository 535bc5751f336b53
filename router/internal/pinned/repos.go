package pinned

import (
	"fmt"
	"strings"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/storage/catalog"
)

// ReposWhere returns the ids of the visible repos whose names pass a test.
func (r *Request) ReposWhere(passes func(name string) bool) *roaring.Bitmap {
	ids := roaring.New()
	for i := range r.Visible {
		if passes(r.Visible[i].Name) {
			ids.Add(r.Visible[i].ID)
		}
	}
	return ids
}

// Repo finds a visible repo by its name.
func (r *Request) Repo(name string) (*catalog.Repo, error) {
	if name == "" {
		return nil, api.Errorf(api.BadRequest, "name a repo; %s", r.knownRepos())
	}
	if repo := r.Generation.Repo(name); repo != nil && r.visibleIDs.Contains(repo.ID) {
		return repo, nil
	}
	return nil, api.Errorf(api.NotFound, "there is no repo %q; %s", name, r.knownRepos())
}

// SelectRepo makes the request about one repo.
func (r *Request) SelectRepo(name string) error {
	repo, err := r.Repo(name)
	if err == nil {
		r.Selected = roaring.BitmapOf(repo.ID)
	}
	return err
}

// knownRepos lists some repos, for the error about a mistyped name.
func (r *Request) knownRepos() string {
	const shown = 10
	switch {
	case len(r.Visible) == 0 && r.isScoped:
		return "your token matches no repo"
	case len(r.Visible) == 0:
		return "none is indexed"
	}
	var names []string
	for _, repo := range r.Visible[:min(shown, len(r.Visible))] {
		names = append(names, repo.Name)
	}
	if len(r.Visible) > shown {
		names = append(names, fmt.Sprintf("and %d more", len(r.Visible)-shown))
	}
	return "the repos are " + strings.Join(names, ", ")
}

// RepoNames returns the names of some visible repos, sorted.
func (r *Request) RepoNames(ids *roaring.Bitmap) []string {
	if len(r.Visible) < len(r.Generation.Repos) {
		ids = roaring.And(ids, r.visibleIDs)
	}
	return r.Generation.RepoNames(ids)
}
