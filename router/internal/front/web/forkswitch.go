package web

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/api"
)

// forkSwitch links each fork, and says whether it has the same file, another or none.
func (s *server) forkSwitch(r *pageRequest, f file, versions []api.Version, line int) (forkList, error) {
	own := versionIn(versions, f.repo)
	versionOf := map[string]*api.Version{}
	for i := range versions {
		for _, repo := range versions[i].Repos {
			versionOf[repo] = &versions[i]
		}
	}
	var elsewhere map[string]string
	var err error
	if len(versionOf) < len(r.forks) {
		elsewhere, err = s.namesakes(r, f)
	}
	return switchForks(r, r.forks, f.repo, func(item *fork) {
		item.URL = urlWith(fileURL(item.Name, f.path), r.pick("blame"), "like", f.repo, "line", numberParam(line))
		switch version := versionOf[item.Name]; {
		case item.Name == f.repo:
			item.Current = true
		case version == own:
			item.State = "same"
			item.Note = "has the same content"
		case version != nil:
			item.State = "differs"
			item.Note = "has other content"
		case elsewhere[item.Name] != "":
			item.State = "elsewhere"
			item.Note = "has no file at this path, but has " + elsewhere[item.Name]
		default:
			item.State = "absent"
			item.Note = "has no file at this path"
		}
	}), err
}

// namesakes returns, by repo, a path with a file's base name that the file's own repo lacks. It may have moved there.
// A common name says nothing, and has none.
func (s *server) namesakes(r *pageRequest, f file) (map[string]string, error) {
	const maxPaths = 5
	request := &api.VersionsRequest{At: f.at, Path: path.Base(f.path), ListPaging: api.ListPaging{Limit: maxLocations}}
	found, err := s.service.Versions(r.Context(), request)
	if err != nil || found.Next != "" {
		return nil, err
	}
	isOwn := map[string]bool{}
	for _, version := range found.Files {
		isOwn[version.Path] = isOwn[version.Path] || slices.Contains(version.Repos, f.repo)
	}
	paths := map[string]string{}
	for _, version := range found.Files {
		if !isOwn[version.Path] && len(isOwn) <= maxPaths {
			for _, repo := range version.Repos {
				paths[repo] = version.Path
			}
		}
	}
	return paths, nil
}

// The values of the parameter "why", which says why a page shows a line without selecting it.
const (
	whyGone       = "gone"
	whyUncompared = "uncompared"
	whyOutdated   = "outdated"
)

// goToCounterpart opens a file at the line that corresponds to the one that was being read: in the fork that the
// parameter "like" names, or in an older version of this fork's file.
func (s *server) goToCounterpart(r *pageRequest, f file, line int) error {
	origin, err := s.pinVersion(r, file{repo: cmp.Or(r.params.Get("like"), f.repo), path: f.path})
	isOutdated := isProblem(err, api.GenerationGone)
	var found *api.Counterpart
	if err == nil || isOutdated {
		request := &api.CounterpartRequest{Repo: f.repo, From: origin.at, FromRepo: origin.repo, Path: f.path, Line: line}
		r.apiRequest = request
		found, err = s.service.Counterpart(r.Context(), request)
	}
	params := r.pick("blame", "base")
	if params.Get("base") == f.repo {
		params.Del("base")
	}
	from := []string{"from_repo", origin.repo, "from_line", numberParam(line)}
	if isProblem(err, api.NotFound) {
		return r.redirect(urlWith(f.url(), params, from...)) // That page says what the fork has instead.
	}
	if err != nil {
		return err
	}

	why := map[api.LineMatch]string{api.NearestLine: whyGone, api.UncomparedLine: whyUncompared}[found.Match]
	if isOutdated && line > 0 {
		why = whyOutdated
	}
	var pairs []string
	if found.Raw() != f.path {
		pairs = slices.Concat(from, []string{"from_path", f.path})
	} else if why != "" {
		pairs = from
	}
	target := fileURL(f.repo, found.Raw())
	switch {
	case why != "":
		return r.redirect(urlWith(target, params, append(pairs, "why", why, "near", numberParam(found.Line))...) + "#nearest")
	case line > 0:
		there := numberParam(found.Line)
		return r.redirect(urlWith(target, params, append(pairs, "line", there)...) + "#L" + there)
	}
	return r.redirect(urlWith(target, params, pairs...))
}

// counterpartNotice explains where goToCounterpart has led. It is nil if that is the same line of the same path.
func counterpartNotice(r *pageRequest, f file) *notice {
	repo := r.params.Get("from_repo")
	if !slices.Contains(r.forks, repo) {
		return nil
	}
	line := r.number("from_line")
	from := cmp.Or(r.params.Get("from_path"), f.path)
	n := new(notice)
	if from != f.path {
		n.Text = fmt.Sprintf("In %s this code is in %s.", repo, displayPath(from))
	}
	var reason string
	switch why := r.params.Get("why"); {
	case why == whyOutdated:
		reason = "The file has changed since you opened it, and that version is not available."
		n.Cause = fmt.Sprintf("What was line %s may have moved.", comma(line))
	case why == whyUncompared:
		reason = "The lines of these two versions cannot be paired: one is too large, or is not indexed."
		n.Cause = "The marked line only has the same number."
	case why == whyGone && repo == f.repo:
		reason = fmt.Sprintf("The file has changed since you opened it, and no longer has what was line %s.", comma(line))
		n.Cause = "The marked line is the nearest."
	case why == whyGone:
		reason = fmt.Sprintf("Line %s of %s has no counterpart in %s.", comma(line), repo, f.repo)
		n.Cause = "The marked line is the nearest."
	}
	if n.Text = strings.TrimSpace(n.Text + " " + reason); n.Text == "" {
		return nil
	}
	if repo != f.repo {
		n.Steps = []link{{Label: "Back to " + repo, URL: lineURL(repo, from, line, 0)}}
	}
	return n
}
