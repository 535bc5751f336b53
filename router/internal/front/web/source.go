package web

import (
	"mime"
	"net/http"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/tine-search/tine/internal/api"
)

// A file is what a URL under /code names.
type file struct {
	repo, path string
	// at keeps the questions of one page on one generation.
	at api.At
}

func (f file) url() string { return fileURL(f.repo, f.path) }

type sourcePage struct {
	Crumbs  []link
	Version api.Version
	Repo    string
	// Tag tells the scripts' requests which content the page shows.
	Tag                    string
	Raw, Download, Compare string
	// Host leads to the code host, and HostLine does so with {line} left to fill in.
	Host, HostLine string
	Forks          forkList
	Siblings       siblings
	Outline        outline
	Window         window
	// Earlier, Later and End lead to other windows of a long file.
	Earlier, Later, End string
	// Beyond is the line that was asked for, if the file ends before it.
	Beyond int
}

func (s *site) code(v *visit) error {
	f := file{repo: v.PathValue("repo"), path: v.PathValue("path")}
	v.question = &api.FileRequest{Repo: f.repo, Path: f.path}
	switch {
	case f.path == "" || strings.HasSuffix(f.path, "/"):
		return s.directory(v, f.repo, strings.TrimSuffix(f.path, "/"))
	case v.params.Has("at"):
		return s.follow(v, f)
	case v.params.Has("include"):
		return s.followInclude(v, f)
	case v.params.Has("like"):
		return s.followLine(v, f)
	case v.part() == "lines":
		return s.moreLines(v, f)
	case v.part() == "outline":
		return s.moreOutline(v, f)
	case v.part() == "unreferenced":
		return s.unreferenced(v, f)
	}
	return s.source(v, f)
}

func (s *site) source(v *visit, f file) error {
	found, err := s.service.Versions(v.Context(), &api.VersionsRequest{Path: f.path})
	if err != nil {
		return err
	}
	versions := slices.DeleteFunc(found.Files, func(version api.Version) bool { return version.Raw() != f.path })
	own := slices.IndexFunc(versions, func(version api.Version) bool { return slices.Contains(version.Repos, f.repo) })
	if own < 0 {
		return s.noFile(v, f, versions)
	}
	f.at.Generation = found.Generation
	repos, err := s.repos(v)
	if err != nil {
		return err
	}

	version := versions[own]
	selected := readSelection(v.params.Get("line"))
	content := sourcePage{
		Crumbs: crumbs(f.repo, f.path), Version: version, Repo: f.repo, Tag: tagOfContent(&version),
		Raw: rawURL(f.repo, f.path), Download: rawURL(f.repo, f.path) + "?download", Compare: changed("/compare", nil, "path", f.path),
		Forks: forkSwitch(f, repos, versions, own, selected.first),
	}
	if at := slices.IndexFunc(repos, func(repo api.Repo) bool { return repo.Name == f.repo }); at >= 0 && repos[at].Link != "" {
		content.Host = hostURL(&repos[at], f.path, counted(selected.first))
		content.HostLine = hostURL(&repos[at], f.path, "{line}")
	}
	if content.Siblings, err = s.siblings(v, f); v.goOnWithout(err) != nil {
		return err
	}
	if selected.first > version.Lines {
		content.Beyond = selected.first
	}
	if version.Skipped == "" && version.Lines > 0 {
		if err := s.addText(v, f, &content, selected); err != nil {
			return err
		}
	}
	v.frame.Title = labelOf(f.path).Name + " · " + f.repo
	return show(v, "source", content)
}

func (s *site) addText(v *visit, f file, content *sourcePage, selected selection) (err error) {
	total := content.Version.Lines
	from, to := pickWindow(&content.Version, v.number("from"), selected.first)
	if content.Window, err = s.window(v, f, from, to, selected); err != nil {
		return err
	}
	content.Outline = outlineOf(content.Window.symbols)
	content.Outline.IsPart = from > 1 || to < total
	if from > 1 {
		content.Earlier = changed(f.url(), nil, "from", strconv.Itoa(max(1, from-windowLines))) + "#L" + strconv.Itoa(from-1)
	}
	if to < total {
		content.Later, content.End = changed(f.url(), nil, "from", strconv.Itoa(to+1)), placeURL(f.repo, f.path, total, 0)
	}
	return nil
}

func tagOfContent(version *api.Version) string { return version.SHA256[:min(12, len(version.SHA256))] }

// forkSwitch links every fork, and says whether it has the same file, another or none.
func forkSwitch(f file, repos []api.Repo, versions []api.Version, own, line int) forkList {
	versionOf := map[string]int{}
	for i := range versions {
		for _, repo := range versions[i].Repos {
			versionOf[repo] = i
		}
	}
	return families(namesOf(repos), func(item *fork) {
		item.URL = placeURL(item.Name, f.path, line, 0)
		switch index, has := versionOf[item.Name]; {
		case item.Name == f.repo:
			item.Current = true
		case !has:
			item.State, item.Note, item.URL = "absent", "has no such file", fileURL(item.Name, f.path)
		case index == own:
			item.State = "same"
			item.Note = "has the same content"
		default:
			item.State = "differs"
			item.Note = "has other content"
			if line > 0 {
				item.URL = changed(fileURL(item.Name, f.path), nil, "like", f.repo, "line", strconv.Itoa(line))
			}
		}
	})
}

// noFile leads to the directory of that name, or offers the file in other forks and at other paths.
func (s *site) noFile(v *visit, f file, elsewhere []api.Version) error {
	// The root is there for every repo that is.
	if _, err := s.service.Tree(v.Context(), &api.TreeRequest{Repo: f.repo}); err != nil {
		return err
	}
	if _, err := s.service.Tree(v.Context(), &api.TreeRequest{Repo: f.repo, Path: f.path}); err == nil {
		return v.redirect(treeURL(f.repo, f.path))
	}
	moved, err := s.filesLike(v, f.path, []string{f.repo})
	if err != nil {
		return err
	}
	v.frame.Title = "Not found"
	return showWithStatus(v, http.StatusNotFound, "places", places{
		Heading: f.repo + " has no file " + printable(f.path),
		Places:  append(placesOf(moved, 0, 0), placesOf(elsewhere, 0, 0)...),
	})
}

// raw sends a file's bytes as text that no browser will run.
func (s *site) raw(v *visit) error {
	request := &api.FileRequest{Repo: v.PathValue("repo"), Path: v.PathValue("path"), From: v.number("from"), To: v.number("to")}
	v.question = request
	content, err := s.service.File(v.Context(), request)
	if err != nil {
		return err
	}
	header := v.w.Header()
	header.Set("Content-Type", "text/plain; charset=utf-8")
	header.Set("Content-Length", strconv.Itoa(len(content.Bytes)))
	if v.params.Has("download") {
		header.Set("Content-Type", "application/octet-stream")
		header.Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": path.Base(content.Path)}))
	}
	_, _ = v.w.Write(content.Bytes) // The browser has left.
	return nil
}
