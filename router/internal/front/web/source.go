package web

import (
	"cmp"
	"mime"
	"path"
	"strconv"
	"strings"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/router/internal/front/httpapi"
)

type sourcePage struct {
	Breadcrumbs []link
	Version     api.Version
	Repo        string
	// VersionParam is for the script's later requests.
	VersionParam           string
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
	// Notice says why the page is not at the place that was asked for.
	Notice *notice
}

func (s *server) code(r *pageRequest) error {
	f := file{repo: r.PathValue("repo"), path: r.PathValue("path")}
	r.apiRequest = &api.FileRequest{Repo: f.repo, Path: f.path}
	switch {
	case f.path == "" || strings.HasSuffix(f.path, "/"):
		return s.directory(r, f)
	case r.params.Has("at"):
		return s.goToDefinition(r, f)
	case r.params.Has("include"):
		return s.goToInclude(r, f)
	case r.part() != "":
		return s.sourcePart(r, f)
	case r.params.Has("like") || r.params.Has("version"):
		return s.goToCounterpart(r, f, readSelection(r.params.Get("line")).first)
	}
	return s.source(r, f)
}

// sourcePart sends more of the version that a page shows.
func (s *server) sourcePart(r *pageRequest, f file) error {
	f, err := s.pinVersion(r, f)
	if err != nil {
		return err
	}
	switch r.part() {
	case "lines":
		return s.moreLines(r, f)
	case "outline":
		return s.moreOutline(r, f)
	case "unreferenced":
		return s.unreferenced(r, f)
	}
	return api.Errorf(api.NotFound, "this page has no part %.40q", r.part())
}

func (s *server) source(r *pageRequest, f file) error {
	found, err := s.service.Versions(r.Context(), &api.VersionsRequest{Path: f.path, Exact: true})
	if err != nil {
		return s.notAFile(r, f, err)
	}
	version := versionIn(found.Files, f.repo)
	if version == nil {
		return s.notAFile(r, f, nil)
	}
	f.at.Generation = found.Generation
	repos, err := s.repos(r)
	if err != nil {
		return err
	}

	selected := readSelection(r.params.Get("line"))
	content := sourcePage{
		Breadcrumbs:  breadcrumbs(f.repo, f.path),
		Version:      *version,
		Repo:         f.repo,
		VersionParam: versionParam(found.Generation, version),
		Raw:          rawURL(f.repo, f.path),
		Download:     rawURL(f.repo, f.path) + "?download",
		Compare:      urlWith("/compare", nil, "path", f.path),
		Notice:       cmp.Or(lineNotice(r, f, version, found.Files), counterpartNotice(r, f)),
	}
	line := min(cmp.Or(selected.first, r.number("near")), version.Lines)
	if content.Forks, err = s.forkSwitch(r, f, found.Files, line); err != nil {
		return err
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
	from, to := pickWindow(&content.Version, r.number("from"), cmp.Or(selected.first, r.number("near")))
	if content.Window, err = s.window(r, f, from, to, selected); err != nil {
		return err
	}
	content.Outline = outlineOfWindow(&content.Window, from, to, total)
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

// notAFile redirects to the directory of that name, if there is one. The error is nil if the repo has no such file.
func (s *server) notAFile(r *pageRequest, f file, fileErr error) error {
	err := s.probeDirectory(r.Context(), f.repo, f.path)
	if err == nil {
		return r.redirect(treeURL(f.repo, f.path))
	}
	return s.showAbsent(r, f, cmp.Or(fileErr, err))
}

// raw sends a file's bytes as text that no browser will run.
func (s *server) raw(r *pageRequest) error {
	f, err := s.pinVersion(r, file{repo: r.PathValue("repo"), path: r.PathValue("path")})
	if err != nil {
		r.steps = []link{{Label: "Open the file again", URL: f.url()}}
		return err
	}
	request := &api.FileRequest{
		At: f.at, Repo: f.repo, Path: f.path, From: r.number("from"), To: r.number("to"), InParts: true,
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
