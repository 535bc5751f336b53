package web

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/api/symbolview"
)

// maxPlaces bounds a list of files of one name.
const maxPlaces = 200

// places is a page that offers files to choose from.
type places struct {
	Heading string
	Places  []place
}

// A place is a path, perhaps with a line, in the forks that have it.
type place struct {
	Path  label
	Line  int
	URL   string
	Forks forkList
}

var (
	// A diagnostic goes on after its place, and so does a line of grep's.
	pastedPlace = regexp.MustCompile(`^(?:([^\s:]+):)??([^:"]*[^\s:"]):(\d+)(?::(\d+))?(?:[:,].*)?$`)
	fileName    = regexp.MustCompile(`^[\w./+-]*\w\.[\w+]{1,8}$`)
)

// placesNamed finds what a query names if it is [REPO:]PATH:LINE[:COLUMN] or a file's name.
func (s *site) placesNamed(v *visit, form searchForm, repos []string) ([]place, error) {
	name := form.Query
	line := 0
	column := 0
	chosen := form.Kept["repo"]
	match := pastedPlace.FindStringSubmatch(form.Query)
	switch {
	case form.Literal:
		return nil, nil
	case match != nil && match[1] == "":
		name, line, column = match[2], positive(match[3]), positive(match[4])
	case match != nil && (slices.Contains(repos, match[1]) || len(match[1]) == 1):
		name, line, column = match[2], positive(match[3]), positive(match[4])
		// One letter that is no repo is a drive of Windows.
		if slices.Contains(repos, match[1]) {
			chosen = []string{match[1]}
		}
	case !fileName.MatchString(name):
		return nil, nil
	}
	found, err := s.filesLike(v, strings.ReplaceAll(name, `\`, "/"), chosen)
	if isProblem(err, api.Incomplete) {
		return nil, nil // The search that follows says what is missing.
	}
	return placesOf(found, line, column), err
}

// filesLike returns the files of a path's base name that have the most of its end in common with it.
// So a path from someone's build directory finds its file.
func (s *site) filesLike(v *visit, name string, repos []string) ([]api.Version, error) {
	answer, err := s.service.Versions(v.Context(), &api.VersionsRequest{Path: path.Base(name), Filter: searchForm{}.filter(repos)})
	if err != nil {
		return nil, err
	}
	wanted := strings.Split(path.Clean(name), "/")
	return best(answer.Files, func(file *api.Version) int {
		parts := strings.Split(file.Raw(), "/")
		shared := 0
		for shared < min(len(parts), len(wanted)) && parts[len(parts)-1-shared] == wanted[len(wanted)-1-shared] {
			shared++
		}
		// A whole path beats the end of a longer one, but a bare name asks for all.
		if shared == len(parts) && len(wanted) > 1 {
			return 2*shared + 1
		}
		return 2 * shared
	}), nil
}

// best keeps the files with the highest score.
func best(files []api.Version, score func(*api.Version) int) (kept []api.Version) {
	top := 0
	for i := range files {
		switch points := score(&files[i]); {
		case points > top:
			top = points
			kept = []api.Version{files[i]}
		case points == top:
			kept = append(kept, files[i])
		}
	}
	return kept
}

// placesOf makes one place of the versions of each path, which stand together.
func placesOf(files []api.Version, line, column int) (found []place) {
	for len(files) > 0 && len(found) < maxPlaces {
		name := files[0].Raw()
		var repos, longEnough []string
		for ; len(files) > 0 && files[0].Raw() == name; files = files[1:] {
			if repos = append(repos, files[0].Repos...); files[0].Lines >= line {
				longEnough = append(longEnough, files[0].Repos...)
			}
		}
		open := func(repo string) string { return placeURL(repo, name, line, column) }
		found = append(found, place{
			Path: labelOf(name), Line: line, URL: open(cmp.Or(symbolview.Latest(longEnough), symbolview.Latest(repos))), Forks: listForks(repos, open),
		})
	}
	return found
}
