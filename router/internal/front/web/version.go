package web

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tine-search/tine/internal/api"
)

// A file is what a URL under /code names.
type file struct {
	repo, path string
	// at pins all the requests of one page to one generation.
	at api.At
	// isOutdated says that the newest generation has other content.
	isOutdated bool
}

func (f file) url() string { return fileURL(f.repo, f.path) }

// versionParam names the content on a page, and a generation that has it. The page's later requests carry it as the
// parameter "version", because a commit may change what their line numbers mean.
func versionParam(generation uint64, version *api.Version) string {
	return strconv.FormatUint(generation, 10) + "-" + shortHash(version)
}

func shortHash(version *api.Version) string { return version.SHA256[:min(12, len(version.SHA256))] }

// versionIn returns a repo's version, or nil.
func versionIn(versions []api.Version, repo string) *api.Version {
	at := slices.IndexFunc(versions, func(version api.Version) bool { return slices.Contains(version.Repos, repo) })
	if at < 0 {
		return nil
	}
	return &versions[at]
}

// pinVersion pins a file to a generation that has the content which the request names, if it names one.
// It prefers the newest, which outlives the page's own. If neither has it, the problem is GenerationGone.
func (s *server) pinVersion(r *pageRequest, f file) (file, error) {
	if !r.params.Has("version") {
		return f, nil
	}
	number, hash, _ := strings.Cut(r.params.Get("version"), "-")
	own, _ := strconv.ParseUint(number, 10, 64) // Zero asks for the newest again.
	for _, generation := range []uint64{0, own} {
		request := &api.VersionsRequest{At: api.At{Generation: generation}, Path: f.path, Exact: true}
		found, err := s.service.Versions(r.Context(), request)
		// The newest has answered, so whatever fails now is about the older generation.
		if err != nil && generation != 0 && r.Context().Err() == nil && !isProblem(err, api.Overloaded) {
			break
		}
		if err != nil {
			return f, err
		}
		if version := versionIn(found.Files, f.repo); version != nil && shortHash(version) == hash {
			f.at.Generation = found.Generation
			f.isOutdated = generation != 0
			return f, nil
		}
	}
	return f, api.Errorf(api.GenerationGone, "the file has changed since you opened it, and that version is not available")
}

// inNewest returns the file and the number that a line of the page has in the newest generation.
// The number is zero if a commit has changed the line, or if there is no telling.
func (s *server) inNewest(r *pageRequest, f file, line int) (file, int, error) {
	shown, err := s.pinVersion(r, f)
	if isProblem(err, api.GenerationGone) {
		return f, 0, nil
	}
	if err != nil || !shown.isOutdated {
		return shown, line, err
	}
	request := &api.CounterpartRequest{Repo: f.repo, From: shown.at, FromRepo: f.repo, Path: f.path, Line: line}
	found, err := s.service.Counterpart(r.Context(), request)
	if isProblem(err, api.NotFound) || err == nil && found.Match != api.SameLine {
		return f, 0, nil
	}
	if err != nil {
		return f, 0, err
	}
	f.at.Generation = found.Generation
	f.isOutdated = true
	return f, found.Line, nil
}
