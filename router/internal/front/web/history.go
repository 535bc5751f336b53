package web

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/api/symbolview"
)

func logURL(repo, path string) string { return urlWith("/log", nil, "repo", repo, "path", path) }

func commitURL(repo, commit string) string {
	return urlWith("/commit", nil, "commit", commit, "repo", repo)
}

// blameURL opens a file with its gutter. The line may be zero.
func blameURL(repo, path string, line int) string {
	url := urlWith(fileURL(repo, path), nil, "blame", "1", "line", numberParam(line))
	if line > 0 {
		url += "#L" + strconv.Itoa(line)
	}
	return url
}

// gitRepos names the repos that came from a commit. Only those can have history.
func gitRepos(repos []api.Repo) (names []string) {
	for _, repo := range repos {
		if repo.Revision != "" {
			names = append(names, repo.Name)
		}
	}
	return names
}

// otherGitRepos are the choices of a base.
func otherGitRepos(repos []api.Repo, own string) []string {
	return slices.DeleteFunc(gitRepos(repos), func(name string) bool { return name == own })
}

// latestInGit returns the latest of some repos that came from a commit, or "".
func (r *pageRequest) latestInGit(repos []string) string {
	if inGit, _ := partition(repos, func(repo string) bool { return r.gitRepos[repo] }); len(inGit) > 0 {
		return symbolview.Latest(inGit)
	}
	return ""
}

func addDefinitionHistory(r *pageRequest, sections []siteSection) {
	for _, section := range sections {
		for i := range section.Sites {
			site := &section.Sites[i]
			if repo := r.latestInGit(site.Repos); repo != "" && isDefinition(*site.Symbol) {
				site.History = urlWith("/log", nil, "repo", repo, "symbol", site.Raw()+":"+lineAndColumn(site.Line, site.Column))
			}
		}
	}
}

// A commitRow is a commit in a list.
type commitRow struct {
	api.Commit
	Short, Date, URL string
}

func commitRowOf(repo string, c api.Commit) commitRow {
	return commitRow{c, api.ShortHash(c.Commit), c.Time.Format(time.DateOnly), commitURL(repo, c.Commit)}
}

type logForm struct {
	api.LogRequest
	Breadcrumbs  []link
	Code, Host   string
	Repos, Bases []string
}

type logResult struct {
	Rows       []commitRow
	Definition *link
	Shallow    bool
	Empty      *notice
	// Next and First are the URLs of other pages.
	Next, First string
}

func (s *server) log(r *pageRequest) error {
	if err := r.checkPart(); err != nil {
		return err
	}
	request := &api.LogRequest{
		Repo: r.params.Get("repo"), Path: r.params.Get("path"), Symbol: r.params.Get("symbol"),
		Author: r.params.Get("author"), Message: r.params.Get("message"), NotIn: r.params.Get("notin"),
		Cursor: r.params.Get("cursor"),
	}
	r.apiRequest = request
	r.layout.Title = "History · " + request.Repo
	form := logForm{
		LogRequest: *request, Breadcrumbs: breadcrumbs(request.Repo, request.Path),
		Code: fileURL(request.Repo, request.Path),
	}
	keepForm(r, "log", &form)
	repos, err := s.repos(r)
	if err != nil {
		return err
	}
	form.Repos = r.forks
	form.Bases = otherGitRepos(repos, request.Repo)
	if request.Repo == "" && request.Symbol == "" {
		return renderForm(r)
	}
	if request.Symbol == "" {
		form.Host = hostLinks(repos, request.Repo).Log(strings.Trim(request.Path, "/"))
	}
	return renderLong(r, func(ctx context.Context) (*logResult, error) {
		log, err := s.service.Log(ctx, request)
		if isProblem(err, api.NotFound) && r.gitRepos[request.Repo] {
			r.steps = append(s.correctPath(r, "path", request.Repo, request.Path),
				r.without("Show the whole fork's history", "path", "symbol")...)
		}
		if err != nil {
			return nil, err
		}
		result := &logResult{Shallow: log.Shallow}
		for _, commit := range log.Commits {
			result.Rows = append(result.Rows, commitRowOf(request.Repo, commit))
		}
		if len(log.Commits) == 0 {
			result.Empty = r.noCommit(log)
		}
		if d := log.Definition; d != nil {
			result.Definition = &link{Label: d.Name, URL: lineURL(d.Repos[0], d.Raw(), d.Line, d.Column)}
		}
		if log.Next != "" {
			result.Next = urlWith("/log", r.params, "cursor", log.Next)
		}
		if request.Cursor != "" {
			result.First = urlWith("/log", r.params, "cursor", "")
		}
		return result, nil
	})
}

func (r *pageRequest) noCommit(log *api.Log) *notice {
	steps := slices.Concat(r.without("Any author", "author"), r.without("Any message", "message"),
		r.without("Include the commits of "+r.params.Get("notin"), "notin"))
	switch {
	case log.Next != "":
		return r.emptyNotice("None of the commits read so far matches. Try the next page.", "", steps...)
	case r.params.Get("cursor") != "":
		return r.emptyNotice("There are no more commits.", "")
	case len(steps) == 0:
		return r.emptyNotice("No commit changes it.", "It may come from an overlay, and not from git.",
			r.without("Show the whole fork's history", "path", "symbol")...)
	}
	return r.emptyNotice("No commit matches.", "A commit must fit every field of the form.", steps...)
}

// A blameBar is above a file that is shown with its gutter. A script fills that in, so the source never waits.
type blameBar struct {
	// Gutter gives the script its data, and Table is the same for a browser without scripts.
	Gutter, Table string
	Base          string
	Bases         []string
}

// addHistoryLinks links a file's page to its log, and to the same page with or without the gutter.
func addHistoryLinks(r *pageRequest, f file, repos []api.Repo, content *sourcePage, line int) {
	if !slices.Contains(gitRepos(repos), f.repo) {
		return
	}
	content.History = []link{{Label: "History", URL: logURL(f.repo, f.path)}}
	if content.Version.Skipped != "" || content.Version.Lines == 0 {
		return
	}
	if !r.params.Has("blame") {
		content.History = append(content.History, link{Label: "Blame", URL: blameURL(f.repo, f.path, line)})
		return
	}
	content.History = append(content.History, link{Label: "Hide blame", URL: lineURL(f.repo, f.path, line, 0)})
	base := r.params.Get("base")
	table := urlWith("/blame", fileParams(f.repo, f.path), "base", base)
	content.Blame = &blameBar{
		Gutter: fmt.Sprintf("%s&part=gutter&generation=%d", table, f.at.Generation), Table: table,
		Base: base, Bases: otherGitRepos(repos, f.repo),
	}
}

// A gutterCommit is a commit with its lines, for the script.
type gutterCommit struct {
	Label      string   `json:"label"`
	Title      string   `json:"title"`
	URL        string   `json:"url"`
	Downstream bool     `json:"downstream"`
	Ranges     [][2]int `json:"ranges"`
}

type blameForm struct {
	Breadcrumbs []link
	Host        string
}

type blameResult struct {
	Rows    []blameRow
	Shallow bool
}

type blameRow struct {
	Lines link
	commitRow
}

func (s *server) blame(r *pageRequest) error {
	if err := r.checkPart("gutter"); err != nil {
		return err
	}
	request := &api.BlameRequest{
		At:   api.At{Generation: uint64(r.number("generation"))},
		Repo: r.params.Get("repo"), Path: r.params.Get("path"), Base: r.params.Get("base"),
	}
	r.apiRequest = request
	if r.part() != "" {
		blame, err := s.service.Blame(r.Context(), request)
		if err != nil {
			return err
		}
		return sendJSON(r, gutterOf(request.Repo, blame))
	}
	r.layout.Title = "Blame · " + request.Repo
	form := blameForm{Breadcrumbs: breadcrumbs(request.Repo, request.Path)}
	keepForm(r, "blame", &form)
	repos, err := s.repos(r)
	if err != nil {
		return err
	}
	form.Host = hostLinks(repos, request.Repo).Blame(request.Path)
	return renderLong(r, func(ctx context.Context) (*blameResult, error) {
		blame, err := s.service.Blame(ctx, request)
		if isProblem(err, api.NotFound) && r.gitRepos[request.Repo] {
			r.steps = s.correctPath(r, "path", request.Repo, request.Path)
		}
		if err != nil {
			return nil, err
		}
		result := &blameResult{Shallow: blame.Shallow}
		for _, lines := range blame.Ranges {
			label := link{Label: fmt.Sprintf("%d–%d", lines.From, lines.To)}
			if lines.From == lines.To {
				label.Label = strconv.Itoa(lines.From)
			}
			label.URL = lineURL(request.Repo, request.Path, lines.From, 0)
			result.Rows = append(result.Rows, blameRow{label, commitRowOf(request.Repo, blame.Commits[lines.Commit])})
		}
		return result, nil
	})
}

func gutterOf(repo string, blame *api.Blame) (commits []gutterCommit) {
	indexes := map[string]int{}
	for _, lines := range blame.Ranges {
		at, isKnown := indexes[lines.Commit]
		if !isKnown {
			at = len(commits)
			indexes[lines.Commit] = at
			row := commitRowOf(repo, blame.Commits[lines.Commit])
			title := row.Short + " " + row.Subject
			if blame.Shallow {
				title += "\n" + api.ShallowNote
			}
			commits = append(commits, gutterCommit{
				Label: row.Date + " " + row.Author, Title: title, URL: row.URL, Downstream: row.IsDownstream(),
			})
		}
		commits[at].Ranges = append(commits[at].Ranges, [2]int{lines.From, lines.To})
	}
	return commits
}
