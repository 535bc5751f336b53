package web

import (
	"cmp"
	"html/template"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/api/symbolview"
	"github.com/tine-search/tine/internal/lang/detect"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/router/internal/panics"
)

// maxSites bounds each list of definitions. A name such as "run" has thousands.
const maxSites = 100

// More than maxExpandedDeclarations are collapsed. A class may have forward declarations in hundreds of headers.
const maxExpandedDeclarations = 5

type symbolPage struct {
	Name, Kind string
	Form       *subjectForm
	// Forks picks the fork to look in, and Everywhere undoes that.
	Forks           forkList
	AllForks        link
	Compare, Search string

	Sections []siteSection
	// HasMoreSites says that the totals of the sections leave some out.
	HasMoreSites bool
	// Undefined says why a first page has no definitions or declarations.
	Undefined *notice
	Hierarchy part[hierarchyResult]

	// Calls are the roots of the trees of callers and callees. Only a function has them.
	Calls []link

	Filters, Overloads []link
	References         part[referencesResult]
}

// A subjectForm corrects the subject of a symbol's page or a graph's, where that has no answer.
type subjectForm struct {
	Action, Heading       string
	Name, Path, Direction string
	Repo                  string
	Repos                 []string
}

type siteSection struct {
	Heading     string
	Sites       []definitionSite
	Total       int
	IsCollapsed bool
}

// A definitionSite is a definition or a declaration, with the forks where its line is the same.
type definitionSite struct {
	*api.Symbol
	Label     pathLabel
	URL, Page string
	// Record leads to the fields of a TableGen record.
	Record string
	// History leads to the commits that changed its lines.
	History string
	HTML    template.HTML
	Forks   forkList
}

// pick returns those of the named parameters that have a value.
func (r *pageRequest) pick(names ...string) url.Values {
	params := url.Values{}
	for _, name := range names {
		if value := r.params.Get(name); strings.TrimSpace(value) != "" {
			params.Set(name, value)
		}
	}
	return params
}

// subject returns the symbol that a page is about, and the parameters that name it.
func (r *pageRequest) subject() (api.Subject, url.Values) {
	params := r.pick("name", "repo", "path", "at")
	at := readSelection(params.Get("at"))
	return api.Subject{
		Symbol: strings.TrimSpace(params.Get("name")),
		Repo:   params.Get("repo"),
		Path:   params.Get("path"),
		Line:   at.first,
		Column: at.column,
	}, params
}

// keepSubjectForm shows a place as it can be typed, in the box for a name.
func (s *server) keepSubjectForm(r *pageRequest, heading string, subject api.Subject) (*subjectForm, error) {
	form := &subjectForm{Action: r.URL.Path, Heading: heading, Name: subject.Symbol, Repo: subject.Repo}
	if subject.Symbol == "" && subject.Path != "" {
		form.Name = displayPath(subject.Path) + ":" + lineAndColumn(subject.Line, subject.Column)
	}
	r.layout.Title = cmp.Or(form.Name, heading)
	keepForm(r, "symbol", form)
	r.offerNarrowing()
	var err error
	form.Repos, err = s.repoNames(r)
	return form, err
}

func (s *server) symbol(r *pageRequest) error {
	if err := r.checkPart("hierarchy", "references"); err != nil {
		return err
	}
	subject, subjectParams := r.subject()
	form, err := s.keepSubjectForm(r, "Symbol", subject)
	if err != nil {
		return err
	}
	r.apiRequest = referencesRequest(r)
	switch {
	case form.Name == "":
		return renderForm(r)
	case r.part() == "hierarchy":
		return renderPart(r, s.hierarchyOf)
	case r.part() == "references":
		return renderPart(r, s.referencesOf)
	}

	waitForReferences := startPart(r, "references", "Show the references", s.referencesOf)
	content := symbolPage{Name: subject.Symbol, Form: form}
	var symbols []api.Symbol
	err = panics.Catch(func() (err error) {
		symbols, err = s.addDefinitions(r, &content, subject)
		return err
	})
	content.References = waitForReferences()
	if err != nil && content.References.Result == nil {
		return err
	}
	if err != nil {
		content.Undefined = r.noticeOf(err)
	}
	content.setHeading(symbols)
	r.layout.Title = cmp.Or(content.Name, form.Name)
	content.addLinks(r, symbols, subject, subjectParams)
	if len(symbols) > 0 && !s.isLocal(r, subject, &symbols[0]) {
		content.Compare = urlWith("/compare", nil, "symbol", content.Name)
	}
	return render(r, "symbol", content)
}

// addDefinitions returns the definitions. To a first page it also adds them, and the hierarchy.
func (s *server) addDefinitions(r *pageRequest, content *symbolPage, subject api.Subject) ([]api.Symbol, error) {
	found, err := s.service.Definition(r.Context(), &api.DefinitionRequest{Subject: subject, Partial: true})
	if err != nil {
		return nil, err
	}
	r.layout.addMissing(found.Coverage)
	if !referencesPager(r).isFirst() {
		return found.Symbols, nil
	}
	if len(found.Symbols) == 0 {
		content.Undefined = s.undefinedNotice(r, subject)
		return nil, nil
	}
	content.Sections = s.sectionsOf(found.Symbols)
	addDefinitionHistory(r, content.Sections)
	content.HasMoreSites = found.Next != ""
	content.Hierarchy = s.hierarchyPart(r, found.Symbols)
	return found.Symbols, nil
}

func (s *server) undefinedNotice(r *pageRequest, subject api.Subject) *notice {
	var steps []link
	if subject.Symbol != "" {
		steps = append(r.without("Look in all forks", "repo"), s.correctName(r, "name", subject.Symbol)...)
	}
	return r.emptyNotice("No definition was found.",
		"The name may be misspelt, be local to a function, come from a macro, or be in a file that is not indexed.", steps...)
}

func (p *symbolPage) addLinks(r *pageRequest, symbols []api.Symbol, subject api.Subject, subjectParams url.Values) {
	p.AllForks = link{Label: "All forks", URL: urlWith("/symbol", nil, "name", p.Name), Current: subject.Repo == ""}
	p.Forks = switchForks(r, r.forks, subject.Repo, func(item *fork) {
		item.URL = urlWith("/symbol", nil, "name", p.Name, "repo", item.Name)
		item.Current = item.Name == subject.Repo
	})
	p.Search = urlWith("/", nil, "q", bareName(p.Name), "literal", "1", "word", "1", "repo", subject.Repo)
	pager := referencesPager(r)
	if pager.isFirst() && slices.ContainsFunc(symbols, isCFunction) {
		p.Calls = directionLinks(callDirections, direction{}, "/calls", subjectParams)
	}
	p.Filters = filterLinks(pager)
	// A name without a parameter list already stands for all its overloads.
	isOneOverload := subject.Path != "" || strings.ContainsAny(subject.Symbol, "(.")
	if isOneOverload && slices.ContainsFunc(symbols, mayBeOverloaded) {
		p.Overloads = overloadLinks(pager)
	}
}

// isLocal reports whether a symbol is in no outline, as a parameter is not. Its name cannot find it in other forks.
func (s *server) isLocal(r *pageRequest, subject api.Subject, found *api.Symbol) bool {
	if subject.Symbol != "" || found.Name != bareName(found.Name) || !isCFamily(found.Language) {
		return false
	}
	outline, err := s.service.Outline(r.Context(),
		&api.OutlineRequest{Repo: found.Repos[0], Path: found.Raw(), From: found.Line, To: found.Line})
	return err == nil &&
		!slices.ContainsFunc(outline.Symbols, func(other api.Symbol) bool { return other.Name == found.Name })
}

func isCFunction(found api.Symbol) bool {
	isFunction := found.Kind == symbol.Function.String() || found.Kind == symbol.Method.String()
	return isFunction && isCFamily(found.Language)
}

func isRecord(found api.Symbol) bool { return found.Kind == symbol.Record.String() }

func mayBeOverloaded(found api.Symbol) bool { return isCFunction(found) && found.Language != "C" }

func isCFamily(language string) bool { return detect.SyntaxOf(language) == symbol.CFamily }

// goSafely turns a panic into the request's error. Outside the handler's goroutine it would crash the server.
func goSafely(group *errgroup.Group, work func() error) {
	group.Go(func() error { return panics.Catch(work) })
}

func ignoreNotFound(err error) error {
	if isProblem(err, api.NotFound) {
		return nil
	}
	return err
}

// setHeading sets the page's heading to the symbol's qualified name, or to the bare name if several symbols match.
func (p *symbolPage) setHeading(symbols []api.Symbol) {
	targets := bestTargets(symbols)
	if len(targets) == 0 {
		if references := p.References.Result; references != nil {
			p.Name = cmp.Or(p.Name, references.firstMatch)
		}
		return
	}
	first := targets[0]
	isAnother := func(other api.Symbol) bool { return other.Name != first.Name && other.Language == first.Language }
	if slices.ContainsFunc(targets, isAnother) {
		p.Name = cmp.Or(p.Name, bareName(first.Name))
		return
	}
	p.Name = first.Name
	p.Kind = first.Kind
}

func (s *server) sectionsOf(symbols []api.Symbol) (sections []siteSection) {
	records, rest := partition(symbols, func(found api.Symbol) bool { return found.Language == "TableGen" })
	definitions, declarations := partition(rest, isDefinition)
	recordHeading := "TableGen definitions"
	// A TableGen class may share its name with a C++ one by chance. Only a record is the origin of generated C++.
	if len(rest) > 0 && slices.ContainsFunc(records, isRecord) {
		recordHeading = "TableGen origin"
	}
	add := func(heading string, symbols []api.Symbol, mayCollapse bool) {
		if sites := s.sitesOf(symbols); len(sites) > 0 {
			sections = append(sections, siteSection{
				Heading:     heading,
				Sites:       sites[:min(len(sites), maxSites)],
				Total:       len(sites),
				IsCollapsed: mayCollapse && len(sites) > maxExpandedDeclarations,
			})
		}
	}
	add("Definitions", definitions, false)
	add(recordHeading, records, false)
	add("Declarations", declarations, len(definitions) > 0)
	return sections
}

// sitesOf merges the symbols that differ only in their line numbers and indentation.
func (s *server) sitesOf(symbols []api.Symbol) []definitionSite {
	groups := symbolview.Group(symbols, func(found *api.Symbol) [5]string {
		return [5]string{found.Name, found.Kind, found.Raw(), strings.TrimSpace(found.WholeText()), found.Guess()}
	})
	sites := make([]definitionSite, len(groups))
	for i, group := range groups[:min(len(groups), maxSites)] {
		sites[i] = s.siteOf(group)
	}
	return sites
}

// siteOf shows a symbol as its latest fork has it.
func (s *server) siteOf(group symbolview.Symbol) definitionSite {
	repo, found := group.Latest()
	highlighted := s.highlighter.Excerpt(found.Language, strings.TrimSpace(found.WholeText()))
	site := definitionSite{
		Symbol: found, Label: labelOf(found.Raw()), HTML: highlighted.HTML(nil), Forks: forksOf(group),
		URL:  lineURL(repo, found.Raw(), found.Line, found.Column),
		Page: symbolURL(repo, found.Raw(), found.Line, found.Column),
	}
	if isRecord(*found) {
		site.Record = recordURL(found.Name, "")
	}
	return site
}
