package web

import (
	"cmp"
	"html/template"
	"maps"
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
	// Forks picks the fork to look in, and Everywhere undoes that.
	Forks           forkList
	AllForks        link
	Compare, Search string

	Sections  []siteSection
	Hierarchy []hierarchySection
	// LateHierarchy leads to the hierarchy if the page did not wait for it.
	LateHierarchy string
	// HasMoreSites says that the totals of the sections leave some out.
	HasMoreSites bool
	// IsUndefined is set on a first page without definitions or declarations.
	IsUndefined bool
	Unresolved  []string

	// Calls are the roots of the trees of callers and callees. Only a function has them.
	Calls []link

	Filters, Overloads []link
	Resolved, ByName   listing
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

// referenceFilters are the tabs above the references.
var referenceFilters = []struct{ label, role, use string }{
	{label: "All"},
	{label: "Uses", role: "reference"},
	{label: "Calls", use: api.UseCall},
	{label: "Writes", use: api.UseWrite},
	{label: "Reads", use: api.UseRead},
	{label: "Definitions", role: "definition"},
	{label: "Declarations", role: "declaration"},
	{label: "Derived", role: "derived"},
	{label: "Overrides", role: "override"},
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

func (s *server) symbol(r *pageRequest) error {
	subject, subjectParams := r.subject()
	if r.params.Has("hierarchy") {
		return s.lateHierarchy(r, subject, subjectParams)
	}
	params := r.pick("role", "use", "overloads")
	maps.Copy(params, subjectParams)
	repos, err := s.repoNames(r)
	if err != nil {
		return err
	}
	pager := newPager(r, "/symbol", params, len(repos))
	data, err := s.fetchSymbol(r, subject, pager)
	if err != nil {
		return err
	}

	symbols := data.definitions.Symbols
	content := symbolPage{Name: subject.Symbol, Unresolved: data.references.Unresolved}
	content.setHeading(symbols, data.references)
	content.AllForks = link{
		Label:   "All forks",
		URL:     urlWith("/symbol", nil, "name", content.Name),
		Current: subject.Repo == "",
	}
	content.Forks = switchForks(r, repos, subject.Repo, func(item *fork) {
		item.URL = urlWith("/symbol", nil, "name", content.Name, "repo", item.Name)
		item.Current = item.Name == subject.Repo
	})
	content.Search = urlWith("/", nil, "q", bareName(content.Name), "literal", "1", "word", "1", "repo", subject.Repo)
	if len(symbols) > 0 {
		content.Compare = urlWith("/compare", nil, "symbol", content.Name)
	}
	if pager.isFirst() {
		content.Sections = s.sectionsOf(symbols)
		content.Hierarchy = hierarchySections(data.hierarchy, subject.Repo)
		content.IsUndefined = len(symbols) == 0
		content.HasMoreSites = data.definitions.Next != ""
	}
	if data.hierarchy.isDeferred {
		content.LateHierarchy = urlWith("/symbol", subjectParams, "hierarchy", "1")
	}
	if pager.isFirst() && slices.ContainsFunc(symbols, isCFunction) {
		content.Calls = directionLinks(callDirections, direction{}, "/calls", subjectParams)
	}
	content.Filters = filterLinks(pager)
	// A name without a parameter list already stands for all its overloads.
	isOneOverload := subject.Path != "" || strings.ContainsAny(subject.Symbol, "(.")
	if isOneOverload && slices.ContainsFunc(symbols, mayBeOverloaded) {
		content.Overloads = overloadLinks(pager)
	}
	content.Resolved, content.ByName = s.listByConfidence(pager, data.references)
	r.layout.Title = content.Name
	addDefinitionHistory(r, content.Sections)
	return render(r, "symbol", content)
}

func isCFunction(found api.Symbol) bool {
	isFunction := found.Kind == symbol.Function.String() || found.Kind == symbol.Method.String()
	return isFunction && isCFamily(found.Language)
}

func isRecord(found api.Symbol) bool { return found.Kind == symbol.Record.String() }

func mayBeOverloaded(found api.Symbol) bool { return isCFunction(found) && found.Language != "C" }

func isCFamily(language string) bool { return detect.SyntaxOf(language) == symbol.CFamily }

func filterLinks(p *pager) (links []link) {
	for _, filter := range referenceFilters {
		links = append(links, link{
			Label:   filter.label,
			URL:     p.url("role", filter.role, "use", filter.use) + "#references",
			Current: p.params.Get("role") == filter.role && p.params.Get("use") == filter.use,
		})
	}
	return links
}

func overloadLinks(p *pager) []link {
	all := p.params.Has("overloads")
	return []link{
		{Label: "This overload", URL: p.url("overloads", "") + "#references", Current: !all},
		{Label: "All overloads", URL: p.url("overloads", "1") + "#references", Current: all},
	}
}

type symbolData struct {
	definitions *api.Symbols
	hierarchy   limitedHierarchy
	references  *api.Page
}

// fetchSymbol makes the requests of a symbol's page concurrently.
func (s *server) fetchSymbol(r *pageRequest, subject api.Subject, pager *pager) (symbolData, error) {
	data := symbolData{definitions: &api.Symbols{}, hierarchy: limitedHierarchy{Hierarchy: &api.Hierarchy{}}}
	group, ctx := errgroup.WithContext(r.Context())
	goSafely(group, func() error {
		found, err := s.service.Definition(ctx, &api.DefinitionRequest{Subject: subject, Partial: true})
		if err != nil {
			return ignoreNotFound(err)
		}
		data.definitions = found
		if pager.isFirst() {
			data.hierarchy, err = s.promptHierarchy(ctx, subject, found.Symbols)
		}
		return err
	})
	request := &api.ReferencesRequest{
		Subject:   subject,
		Roles:     pager.params["role"],
		Uses:      pager.params["use"],
		Overloads: pager.params.Has("overloads"),
	}
	r.apiRequest = request
	goSafely(group, func() (err error) {
		data.references, err = pager.fetch(false, func(paging api.Paging, filter string) (*api.Page, error) {
			request.Paging = paging
			request.Filter = filter
			return s.service.References(ctx, request)
		})
		return err
	})
	err := group.Wait()
	r.layout.addMissing(data.definitions.Coverage)
	r.layout.addMissing(data.hierarchy.Coverage)
	return data, err
}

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
func (p *symbolPage) setHeading(symbols []api.Symbol, references *api.Page) {
	targets := bestTargets(symbols)
	if len(targets) == 0 {
		p.Name = cmp.Or(p.Name, firstMatch(references))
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

func firstMatch(page *api.Page) string {
	for _, entry := range page.Files {
		for _, line := range entry.Lines {
			if len(line.Ranges) > 0 {
				return line.Text[line.Ranges[0][0]:line.Ranges[0][1]]
			}
		}
	}
	return page.Query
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

// listByConfidence separates the lines that are guesses. The second listing has the links to other pages.
func (s *server) listByConfidence(p *pager, page *api.Page) (resolved, byName listing) {
	var sure, unsure []api.File
	for _, entry := range page.Files {
		guessed, known := partition(entry.Lines, func(line api.Line) bool { return line.Confidence == api.ByName })
		if len(known) > 0 {
			entry.Lines = known
			sure = append(sure, entry)
		}
		if len(guessed) > 0 {
			entry.Lines = guessed
			unsure = append(unsure, entry)
		}
	}
	byName = p.links(page)
	byName.Hits = s.groupByPath(p, unsure, false)
	return listing{Hits: s.groupByPath(p, sure, false)}, byName
}
