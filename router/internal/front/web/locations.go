package web

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/api/symbolview"
)

// maxLocations bounds a list of files of one name.
const maxLocations = 200

// A locationsPage offers files to choose from.
type locationsPage struct {
	Heading   string
	Locations []location
}

// A location is a path, perhaps with a line, in the forks that have it.
type location struct {
	Path  pathLabel
	Line  int
	URL   string
	Forks forkList
}

// filesBySuffix returns the files with a path's base name that share the longest suffix with it.
// This finds a file from its path in someone's build directory.
func (s *server) filesBySuffix(r *pageRequest, name string, repos []string) ([]api.Version, error) {
	wanted := strings.Split(path.Clean(name), "/")
	request := &api.VersionsRequest{Filter: searchForm{}.filter(repos)}
	var files []api.Version
	// If a name is too common for one page, the best of its files may be on another, so ask for more of the path.
	for first := range slices.Backward(wanted) {
		request.Path = strings.Join(wanted[first:], "/")
		response, err := s.service.Versions(r.Context(), request)
		if err != nil {
			return nil, err
		}
		if len(response.Files) > 0 {
			files = response.Files
		}
		if response.Next == "" {
			break
		}
	}
	return topScoring(files, func(file *api.Version) int {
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

// topScoring keeps the files with the highest score.
func topScoring(files []api.Version, score func(*api.Version) int) (kept []api.Version) {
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

// locationsOf merges the versions of each path, which must be adjacent, into one location.
func locationsOf(files []api.Version, line, column int) (found []location) {
	for len(files) > 0 && len(found) < maxLocations {
		name := files[0].Raw()
		var repos, longEnough []string
		for ; len(files) > 0 && files[0].Raw() == name; files = files[1:] {
			repos = append(repos, files[0].Repos...)
			if files[0].Lines >= line {
				longEnough = append(longEnough, files[0].Repos...)
			}
		}
		open := func(repo string) string { return lineURL(repo, name, line, column) }
		repo := cmp.Or(symbolview.Latest(longEnough), symbolview.Latest(repos))
		found = append(found, location{Path: labelOf(name), Line: line, URL: open(repo), Forks: listForks(repos, open)})
	}
	return found
}
