package web

import (
	"mime"
	"net/http"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/router/internal/front/httpapi"
)

// A file is what a URL under /code names.
type file struct {
	repo, path string
	// at pins all the requests of one page to one generation.
	at api.At
}

func (f file) url() string { return fileURL(f.repo, f.path) }

type sourcePage struct {
	Breadcrumbs []link
	Version     api.Version
	Repo        string
	// Tag identifies the content, so that a script's later request can detect a change.
	Tag                    string
	Raw, Download, Compare string
	// Includes lead to the includers and the includes of a C or C++ file.
	Includes []link
	// History leads to the log and the blame. Blame is set if the gutter is shown.
	History []link
	Blame   *blameBar
	// Host leads to the code host, and the others do so with {line} and {last} left to fill in.
	Host, HostLine, HostLines string
	Forks                     forkList
	Siblings                  siblings
	Outline                   outline
	Window                    window
	// Earlier, Later and End lead to other windows of a long file.
	Earlier, Later, End string
	// MissingLine is the line that was asked for, if the file ends before it.
	MissingLine int
}

func (s *server) code(r *pageRequest) error {
	f := file{repo: r.PathValue("repo"), path: r.PathValue("path")}
	r.apiRequest = &api.FileRequest{Repo: f.repo, Path: f.path}
	switch {
	case f.path == "" || strings.HasSuffix(f.path, "/"):
		return s.directory(r, f.repo, strings.TrimSuffix(f.path, "/"))
	case r.params.Has("at"):
		return s.goToDefinition(r, f)
	case r.params.Has("include"):
		return s.goToInclude(r, f)
	case r.params.Has("like"):
		return s.goToMatchingLine(r, f)
	case r.part() == "lines":
		return s.moreLines(r, f)
	case r.part() == "outline":
		return s.moreOutline(r, f)
	case r.part() == "unreferenced":
		return s.unreferenced(r, f)
	}
	return s.source(r, f)
}

func (s *server) source(r *pageRequest, f file) error {
	found, err := s.service.Versions(r.Context(), &api.VersionsRequest{Path: f.path, Exact: true})
	if err != nil {
		return err
	}
	versions := found.Files
	own := slices.IndexFunc(versions, func(version api.Version) bool { return slices.Contains(version.Repos, f.repo) })
	if own < 0 {
		return s.fileNotFound(r, f, versions)
	}
	f.at.Generation = found.Generation
	repos, err := s.repos(r)
	if err != nil {
		return err
	}

	version := versions[own]
	selected := readSelection(r.params.Get("line"))
	content := sourcePage{
		Breadcrumbs: breadcrumbs(f.repo, f.path),
		Version:     version,
		Repo:        f.repo,
		Tag:         tagOfContent(&version),
		Raw:         rawURL(f.repo, f.path),
		Download:    rawURL(f.repo, f.path) + "?download",
		Compare:     urlWith("/compare", nil, "path", f.path),
		Forks:       forkSwitch(r, f, repos, versions, own, selected.first),
	}
	if isCFamily(version.Language) && version.Skipped == "" {
		content.Includes = directionLinks(includeDirections, direction{}, "/includes", fileParams(f.repo, f.path))
	}
	links := hostLinks(repos, f.repo)
	content.Host = links.File(f.path, selected.first, selected.last)
	content.HostLine, content.HostLines = links.LineTemplates(f.path)
	addHistoryLinks(r, f, repos, &content, selected.first)
	content.Siblings, err = s.siblings(r, f)
	if err := r.ignoreIncomplete(err); err != nil {
		return err
	}
	if selected.first > version.Lines {
		content.MissingLine = selected.first
	}
	if version.Skipped == "" && version.Lines > 0 {
		if err := s.addText(r, f, &content, selected); err != nil {
			return err
		}
	}
	r.layout.Title = labelOf(f.path).Name + " · " + f.repo
	return render(r, "source", content)
}

func (s *server) addText(r *pageRequest, f file, content *sourcePage, selected selection) (err error) {
	total := content.Version.Lines
	from, to := pickWindow(&content.Version, r.number("from"), selected.first)
	if content.Window, err = s.window(r, f, from, to, selected); err != nil {
		return err
	}
	content.Outline = outlineOf(content.Window.symbols)
	content.Outline.IsPartial = from > 1 || to < total
	if from > 1 {
		start := max(1, from-windowLines)
		content.Earlier = urlWith(f.url(), nil, "from", strconv.Itoa(start)) + "#L" + strconv.Itoa(from-1)
	}
	if to < total {
		content.Later = urlWith(f.url(), nil, "from", strconv.Itoa(to+1))
		content.End = lineURL(f.repo, f.path, total, 0)
	}
	return nil
}

func tagOfContent(version *api.Version) string { return version.SHA256[:min(12, len(version.SHA256))] }

// forkSwitch links each fork, and says whether it has the same file, another or none.
func forkSwitch(r *pageRequest, f file, repos []api.Repo, versions []api.Version, own, line int) forkList {
	versionOf := map[string]int{}
	for i := range versions {
		for _, repo := range versions[i].Repos {
			versionOf[repo] = i
		}
	}
	return switchForks(r, namesOf(repos), f.repo, func(item *fork) {
		item.URL = lineURL(item.Name, f.path, line, 0)
		switch index, has := versionOf[item.Name]; {
		case item.Name == f.repo:
			item.Current = true
		case !has:
			item.State = "absent"
			item.Note = "has no such file"
			item.URL = fileURL(item.Name, f.path)
		case index == own:
			item.State = "same"
			item.Note = "has the same content"
		default:
			item.State = "differs"
			item.Note = "has other content"
			if line > 0 {
				item.URL = urlWith(fileURL(item.Name, f.path), nil, "like", f.repo, "line", strconv.Itoa(line))
			}
		}
	})
}

// fileNotFound redirects to the directory of that name, or offers the file in other forks and at other paths.
func (s *server) fileNotFound(r *pageRequest, f file, elsewhere []api.Version) error {
	// Listing the root fails if the repo does not exist.
	request := &api.TreeRequest{Repo: f.repo, ListPaging: api.ListPaging{Limit: 1}}
	if _, err := s.service.Tree(r.Context(), request); err != nil {
		return err
	}
	request.Path = f.path
	if _, err := s.service.Tree(r.Context(), request); err == nil {
		return r.redirect(treeURL(f.repo, f.path))
	}
	moved, err := s.filesBySuffix(r, f.path, []string{f.repo})
	if err != nil {
		return err
	}
	r.layout.Title = "Not found"
	return renderWithStatus(r, http.StatusNotFound, "locations", locationsPage{
		Heading:   f.repo + " has no file " + displayPath(f.path),
		Locations: append(locationsOf(moved, 0, 0), locationsOf(elsewhere, 0, 0)...),
	})
}

// raw sends a file's bytes as text that no browser will run.
func (s *server) raw(r *pageRequest) error {
	request := &api.FileRequest{
		Repo:    r.PathValue("repo"),
		Path:    r.PathValue("path"),
		From:    r.number("from"),
		To:      r.number("to"),
		InParts: true,
	}
	r.apiRequest = request
	content, err := s.service.File(r.Context(), request)
	if err != nil {
		return err
	}
	header := r.w.Header()
	header.Set("Content-Type", "text/plain; charset=utf-8")
	if r.params.Has("download") {
		header.Set("Content-Type", "application/octet-stream")
		filename := map[string]string{"filename": path.Base(content.Path)}
		header.Set("Content-Disposition", mime.FormatMediaType("attachment", filename))
	}
	httpapi.WriteParts(r.Context(), r.w, content)
	return nil
}
