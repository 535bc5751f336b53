package web

import (
	"cmp"
	"context"
	"html/template"
	"strings"

	"github.com/tine-search/tine/internal/api"
)

const (
	// A port's page has at most maxPortChanges, each with at most maxPortUses.
	maxPortChanges = 500
	maxPortUses    = 50
	// maxMergedFiles bounds each list of a rebase's page.
	maxMergedFiles = 1000
	// maxSummarized is how many changes or files a fork's page names.
	maxSummarized = 5
)

// A moveForm names a move of a fork to another release, for a port or a rebase.
type moveForm struct {
	Action                   string
	Repos                    []string
	Repo, Base, Onto, Filter string
}

func (f moveForm) url(path string) string {
	return urlWith(path, nil, "repo", f.Repo, "base", f.Base, "onto", f.Onto, "filter", f.Filter)
}

func (f moveForm) isComplete() bool { return f.Repo != "" && f.Onto != "" }

// Tabs switch between the two questions about one move.
func (f moveForm) Tabs() []link {
	return []link{
		{Label: "What breaks", URL: f.url("/port"), Current: f.Action == "/port"},
		{Label: "What merges", URL: f.url("/rebase"), Current: f.Action == "/rebase"},
	}
}

func (s *server) moveForm(r *pageRequest, name, title string) (form *moveForm, err error) {
	if err := r.checkPart("summary"); err != nil {
		return nil, err
	}
	form = &moveForm{
		Action: r.URL.Path,
		Repo:   r.params.Get("repo"), Base: r.params.Get("base"), Onto: r.params.Get("onto"), Filter: r.params.Get("filter"),
	}
	r.layout.Title = strings.TrimSpace(title + " " + form.Repo)
	r.layout.Section = "forks"
	keepForm(r, name, form)
	form.Repos, err = s.repoNames(r)
	return form, err
}

type portResult struct {
	*api.Port
	URL string
	// Breaking and Uncertain count the changes that break and may break, and Omitted those that there was no room for.
	Breaking, Uncertain, Omitted int
	Shown                        []portChange
	// First are the first changes that break.
	First []portChange
}

type portChange struct {
	*api.PortChange
	Declarations []declaration
	Lines        []portUse
	MoreLines    int
}

type declaration struct {
	// Class is removed for the old declaration, and added for the new one.
	Class, Repo string
	HTML        template.HTML
	Place       place
}

type portUse struct {
	Place place
	HTML  template.HTML
}

func (s *server) port(r *pageRequest) error {
	form, err := s.moveForm(r, "port", "Port")
	if err != nil {
		return err
	}
	if !form.isComplete() {
		return renderForm(r)
	}
	request := &api.PortRequest{Repo: form.Repo, Base: form.Base, Onto: form.Onto, Filter: form.Filter}
	r.apiRequest = request
	return renderLong(r, func(ctx context.Context) (*portResult, error) {
		port, err := s.service.Port(ctx, request)
		if err != nil {
			return nil, err
		}
		result := &portResult{Port: port, URL: form.url("/port"), Omitted: max(len(port.Changes)-maxPortChanges, 0)}
		for i := range port.Changes {
			if port.Changes[i].Breaks {
				result.Breaking++
			} else if port.Changes[i].Uncertain {
				result.Uncertain++
			}
			if i < maxPortChanges {
				result.Shown = append(result.Shown, s.portChangeOf(port, &port.Changes[i]))
			}
		}
		result.First = result.Shown[:min(result.Breaking, maxSummarized)]
		return result, nil
	})
}

func (s *server) portChangeOf(port *api.Port, change *api.PortChange) portChange {
	code := func(path, text string) template.HTML {
		line := s.highlighter.Excerpt(languageOf(path), strings.TrimSpace(text))
		return line.HTML(nil)
	}
	shown := portChange{PortChange: change, MoreLines: max(len(change.Uses)-maxPortUses, 0)}
	add := func(class, repo string, symbol *api.Symbol) {
		if symbol != nil {
			html := code(symbol.Raw(), cmp.Or(symbol.Signature, symbol.Text, symbol.Name))
			shown.Declarations = append(shown.Declarations,
				declaration{class, repo, html, placeOf(repo, symbol.Raw(), symbol.Line)})
		}
	}
	add("removed", port.Base, change.Before)
	add("added", port.Onto, change.After)
	for _, use := range change.Uses[:len(change.Uses)-shown.MoreLines] {
		shown.Lines = append(shown.Lines, portUse{placeOf(port.Repo, use.Raw(), use.Line), code(use.Raw(), use.Text)})
	}
	return shown
}

type rebaseResult struct {
	*api.Rebase
	URL   string
	Lists []mergedList
	Empty *notice
	// First are the first files with a conflict.
	First []mergedFile
}

// A mergedList is the files with one status.
type mergedList struct {
	Status string
	Files  []mergedFile
	Total  int
}

type mergedFile struct {
	Place place
	Notes string
	// Diff leads to what the fork changes in it, and Onto to the file in the release.
	Diff, Onto string
	Conflicts  []conflict
}

type conflict struct {
	api.MergeConflict
	URL, OntoURL string
}

func (s *server) rebase(r *pageRequest) error {
	form, err := s.moveForm(r, "rebase", "Rebase")
	if err != nil {
		return err
	}
	if !form.isComplete() {
		return renderForm(r)
	}
	request := &api.RebaseRequest{Repo: form.Repo, Base: form.Base, Onto: form.Onto, Filter: form.Filter}
	r.apiRequest = request
	return renderLong(r, func(ctx context.Context) (*rebaseResult, error) {
		rebase, err := s.service.Rebase(ctx, request)
		if err != nil {
			return nil, err
		}
		result := &rebaseResult{Rebase: rebase, URL: form.url("/rebase")}
		if len(rebase.Files) == 0 {
			result.Empty = r.nothingToMerge(form)
		}
		for _, status := range api.RebaseStatuses() {
			files := rebase.FilesThatAre(status)
			list := mergedList{Status: status, Total: len(files)}
			for _, file := range files[:min(len(files), maxMergedFiles)] {
				list.Files = append(list.Files, mergedFileOf(rebase, &file))
			}
			if status == api.Conflict {
				result.First = list.Files[:min(len(files), maxSummarized)]
			}
			result.Lists = append(result.Lists, list)
		}
		return result, nil
	})
}

func (r *pageRequest) nothingToMerge(form *moveForm) *notice {
	cause := "The fork changes no file against this base."
	if form.Filter != "" {
		cause = "The filter selects no file that the fork changes."
	}
	diff := link{Label: "See what the fork changes", URL: urlWith("/diff", nil, "repo", form.Repo, "base", form.Base)}
	return r.emptyNotice("Nothing was merged.", cause, append(r.without("Drop the filter", "filter"), diff)...)
}

func mergedFileOf(rebase *api.Rebase, file *api.RebaseFile) mergedFile {
	repo := rebase.Repo
	if file.Change == api.Deleted {
		repo = rebase.Base
	}
	shown := mergedFile{
		Place: placeOf(repo, file.Raw(), 0), Notes: file.Notes(),
		Diff: urlWith("/diff", nil, "base", rebase.Base, "repo", rebase.Repo, "file", file.Raw()),
	}
	if file.OntoPath != "" {
		shown.Onto = fileURL(rebase.Onto, file.OntoPath)
	}
	for _, found := range file.Conflicts {
		row := conflict{MergeConflict: found, URL: lineURL(repo, file.Raw(), found.Line, 0)}
		if file.OntoPath != "" && found.OntoLine > 0 {
			row.OntoURL = lineURL(rebase.Onto, file.OntoPath, found.OntoLine, 0)
		}
		shown.Conflicts = append(shown.Conflicts, row)
	}
	return shown
}
