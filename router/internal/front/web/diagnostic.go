package web

import (
	"net/url"
	"strings"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/api/symbolview"
)

type diagnosticForm struct {
	Text, Repo string
	Repos      []string
}

type diagnosticResult struct {
	// Named are the files that the message's own place may be in.
	Named       *pastedPlace
	Diagnostics []diagnosticView
	// More says that the list is cut short.
	More bool
	// Emitters are the uses of the best diagnostic.
	Emitters part[emitterList]
	Empty    *notice
	// AsText is the URL of a search for the message.
	AsText string
}

type emitterList struct {
	listing
	Empty *notice
}

type diagnosticView struct {
	Name, Format, Severity, Guess string
	Place                         place
	Forks                         forkList
	Record, References            string
}

func diagnosticURL(text, repo string) string {
	return urlWith("/diagnostic", nil, "text", text, "repo", repo)
}

func (s *server) diagnostic(r *pageRequest) (err error) {
	if err := r.checkPart("emitters"); err != nil {
		return err
	}
	form := diagnosticForm{Text: strings.TrimSpace(r.params.Get("text")), Repo: r.params.Get("repo")}
	r.layout.Title = "Diagnostic"
	keepForm(r, "diagnostic", &form)
	r.offerNarrowing()
	if form.Repos, err = s.repoNames(r); err != nil {
		return err
	}
	if form.Text == "" {
		return renderForm(r)
	}
	request := &api.DiagnosticRequest{Text: form.Text, Repo: form.Repo, Partial: true}
	r.apiRequest = request
	found, err := s.service.Diagnostic(r.Context(), request)
	if err != nil {
		return err
	}
	r.layout.addMissing(found.Coverage)
	if r.part() != "" {
		return renderPart(r, s.emittersOf(found))
	}
	result, err := s.explainMessage(r, form, found)
	if err != nil {
		return err
	}
	return renderAnswer(r, result)
}

func (s *server) explainMessage(
	r *pageRequest, form diagnosticForm, found *api.Diagnostics,
) (*diagnosticResult, error) {
	search := readSearchForm(url.Values{"q": {form.Text}, "repo": {form.Repo}})
	result := &diagnosticResult{AsText: asTextStep(search).URL}
	var err error
	result.More = found.More
	result.Named, err = s.namedFiles(r, search)
	if err != nil {
		return nil, err
	}
	diagnostics := symbolview.Diagnostics(found.Symbols)
	for _, diagnostic := range diagnostics {
		result.Diagnostics = append(result.Diagnostics, diagnosticViewOf(diagnostic, form.Repo))
	}
	if len(diagnostics) > 0 {
		result.Emitters = startPart(r, "emitters", "Show the code that uses it", s.emittersOf(found))()
	} else {
		result.Empty = r.emptyNotice("No diagnostic's format fits this message.",
			"Only messages that TableGen records define are known. Others are plain strings in the source.",
			r.without("Look in all forks", "repo")...)
	}
	return result, nil
}

func diagnosticViewOf(diagnostic symbolview.Diagnostic, chosenRepo string) diagnosticView {
	repo, found := diagnostic.Latest()
	return diagnosticView{
		Name: found.Name, Format: diagnostic.Format, Severity: diagnostic.Severity, Guess: found.Guess(),
		Place: placeOf(repo, found.Raw(), found.Line), Forks: forksOf(diagnostic.Symbol),
		Record:     recordURL(found.Name, chosenRepo),
		References: urlWith("/symbol", nil, "name", diagnostic.Spelling, "repo", chosenRepo) + "#references",
	}
}

// emittersOf returns the work that lists the first uses of the best diagnostic. Its symbol's page has the later ones.
func (s *server) emittersOf(found *api.Diagnostics) func(*pageRequest) (*emitterList, error) {
	return func(r *pageRequest) (*emitterList, error) {
		if len(found.Symbols) == 0 {
			return nil, api.Errorf(api.NotFound, "no diagnostic's format fits this message")
		}
		params := r.pick("repo")
		params.Set("name", symbolview.Diagnostics(found.Symbols)[0].Spelling)
		params.Set("role", "reference")
		request := &api.ReferencesRequest{
			Subject: api.Subject{Symbol: params.Get("name"), Repo: params.Get("repo")}, Roles: params["role"],
		}
		pager := &pager{r: r, path: "/symbol", params: params, repos: len(r.forks)}
		page, err := pager.fetch(false, func(paging api.Paging, _ string) (*api.Page, error) {
			request.Paging = paging
			return s.service.References(r.Context(), request)
		})
		if err != nil {
			return nil, err
		}
		list := &emitterList{listing: s.list(pager, page, false)}
		if len(page.Files) == 0 && page.Next == "" {
			list.Empty = r.emptyNotice("No code names it.", "It may be unused, or a macro may paste its name together.")
		}
		return list, nil
	}
}
