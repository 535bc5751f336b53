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
	Emitters listing
	// AsText is the URL of a search for the message.
	AsText string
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
	if err := r.checkPart(); err != nil {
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
	result, err := s.explainMessage(r, form)
	if err != nil {
		return err
	}
	return renderAnswer(r, result)
}

func (s *server) explainMessage(r *pageRequest, form diagnosticForm) (*diagnosticResult, error) {
	request := &api.DiagnosticRequest{Text: form.Text, Repo: form.Repo, Partial: true}
	r.apiRequest = request
	found, err := s.service.Diagnostic(r.Context(), request)
	if err != nil {
		return nil, err
	}
	r.layout.addMissing(found.Coverage)
	search := readSearchForm(url.Values{"q": {form.Text}, "repo": {form.Repo}})
	result := &diagnosticResult{AsText: asTextStep(search).URL}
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
		result.Emitters, err = s.emittersOf(r, diagnostics[0].Spelling, form)
	}
	return result, err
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

// emittersOf lists the first uses of a diagnostic. Its symbol's page has the later ones.
func (s *server) emittersOf(r *pageRequest, spelling string, form diagnosticForm) (listing, error) {
	request := &api.ReferencesRequest{
		Subject: api.Subject{Symbol: spelling, Repo: form.Repo}, Roles: []string{"reference"},
	}
	params := url.Values{"name": {spelling}, "role": request.Roles}
	if form.Repo != "" {
		params.Set("repo", form.Repo)
	}
	pager := &pager{r: r, path: "/symbol", params: params, repos: len(form.Repos)}
	page, err := pager.fetch(false, func(paging api.Paging, _ string) (*api.Page, error) {
		request.Paging = paging
		return s.service.References(r.Context(), request)
	})
	if err != nil {
		return listing{}, ignoreNotFound(err)
	}
	return s.list(pager, page, false), nil
}
