package checkout

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/api/client"
	"github.com/tine-search/tine/internal/lsp/retry"
)

// ErrUnknown is the cause when the server has answered, and no repo fits.
var ErrUnknown = errors.New("give tine lsp --repo NAME, or run 'git config tine.repo NAME' in the checkout")

// A Query asks about a local directory. Its paths have no symbolic links.
type Query struct {
	// Root is the work tree or the editor's folder. File, if there is one, is within it.
	Root, File string
	// Repo is the user's choice, if there is one.
	Repo string
}

// A Match is a checkout, and why its repo was chosen.
type Match struct {
	Checkout
	// Evidence is such as "git remote" or "content".
	Evidence string
	// Ties are the other repos that fit as well.
	Ties []string
}

// Find narrows the repos by the user's choice or by git, and then compares a sample of the files with theirs.
// The sample also shows how the paths line up.
func Find(ctx context.Context, server *client.Client, query Query) (Match, error) {
	repos, err := listRepos(ctx, server)
	if err != nil {
		return Match{}, err
	}
	workTree := WorkTree(query.Root)
	git := readGit(ctx, workTree)
	candidates, evidence := git.candidates(repos)
	switch {
	case query.Repo != "":
		candidates, evidence = []string{query.Repo}, "--repo"
	case git.configured != "":
		candidates, evidence = []string{git.configured}, "git config tine.repo"
	}
	names := make([]string, len(repos))
	for i := range repos {
		names[i] = repos[i].Name
	}
	if len(candidates) > 0 && !slices.Contains(names, candidates[0]) {
		return Match{}, fmt.Errorf("there is no repo %q (from %s) among %s: %w",
			candidates[0], evidence, List(names), ErrUnknown)
	}

	best, err := newScorer(server, query, workTree, candidates).run(ctx)
	switch {
	case err != nil:
		return Match{}, err
	case len(best) == 0 && len(candidates) == 0:
		return Match{}, fmt.Errorf("neither the git remotes nor the files of %s match a repo among %s: %w",
			query.Root, List(names), ErrUnknown)
	case len(best) == 0:
		// The repo is known, and has none of these files: they may be a project that builds on it.
		return Match{Checkout{Repo: candidates[0], Dir: query.Root}, evidence, candidates[1:]}, nil
	case len(candidates) == 0:
		evidence = "content"
	}
	match := Match{Checkout: best[0], Evidence: evidence}
	for _, tie := range best[1:] {
		match.Ties = append(match.Ties, tie.Repo)
	}
	return match, nil
}

func listRepos(ctx context.Context, server *client.Client) (repos []api.Repo, _ error) {
	for request := (&api.ReposRequest{}); ; {
		page, err := retry.Call(ctx, server.Repos, request)
		if err != nil {
			return nil, err
		}
		// A repo whose first sync failed is listed too.
		repos = append(repos, slices.DeleteFunc(page.Repos, func(repo api.Repo) bool { return repo.Files == 0 })...)
		if request.Cursor = page.Next; page.Next == "" {
			return repos, nil
		}
	}
}

// List writes the first few of some repos' names, for a message.
func List(names []string) string {
	const maxListed = 12
	switch {
	case len(names) == 0:
		return "none"
	case len(names) > maxListed:
		return fmt.Sprintf("%s and %d more", strings.Join(names[:maxListed], ", "), len(names)-maxListed)
	}
	return strings.Join(names, ", ")
}
