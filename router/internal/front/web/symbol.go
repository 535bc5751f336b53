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
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/router/internal/panics"
)

// maxSites bounds each list of definitions. A name such as "run" has thousands.
const maxSites = 100

// fewDeclarations are shown unasked. A class may be declared ahead in hundreds of headers.
const fewDeclarations = 5

type symbolPage struct {
	Name, Kind string
	// Forks picks the fork to look in, and Everywhere undoes that.
	Forks           forkList
	Everywhere      link
	Compare, Search string

	Sections  []siteSection
	Relatives []relatives
	// IsUndefined is set on a first page without definitions or declarations.
	IsUndefined bool
	Unresolved  []string

	Roles            []link
	Resolved, ByName listing
}

type siteSection struct {
	Heading  string
	Sites    []definitionSite
	Total    int
	IsFolded bool
}

// A definitionSite is a definition or a declaration that reads the same in some forks.
type definitionSite struct {
	api.Symbol
	Label     label
	URL, Page string
	HTML      template.HTML
	Forks     forkList
}

func (d definitionSite) IsByName() bool { return d.Confidence == api.ByName }

func (s *site) symbol(v *visit) error {
	params := url.Values{}
	for _, name := range []string{"name", "repo", "path", "at", "role"} {
		if value := strings.TrimSpace(v.params.Get(name)); value != "" {
			params.Set(name, v.params.Get(name))
		}
	}
	at := readSelection(params.Get("at"))
	subject := api.Subject{Symbol: strings.TrimSpace(params.Get("name")), Repo: params.Get("repo"), Path: params.Get("path"), Line: at.first, Column: at.column}
	repos, err := s.repoNames(v)
	if err != nil {
		return err
	}
	pager := newPager(v, "/symbol", params, len(repos))
	answers, err := s.askAbout(v, subject, pager)
	if err != nil {
		return err
	}

	symbols := answers.definitions.Symbols
	content := symbolPage{Name: subject.Symbol, Unresolved: answers.references.Unresolved}
	content.nameAfter(symbols, answers.references)
	content.Everywhere = link{Label: "All forks", URL: changed("/symbol", nil, "name", content.Name), Current: subject.Repo == ""}
	content.Forks = families(repos, func(item *fork) {
		item.URL, item.Current = changed("/symbol", nil, "name", content.Name, "repo", item.Name), item.Name == subject.Repo
	})
	content.Search = changed("/", nil, "q", bareName(content.Name), "literal", "1", "word", "1", "repo", subject.Repo)
	if len(symbols) > 0 {
		content.Compare = changed("/compare", nil, "symbol", content.Name)
	}
	if pager.isFirst() {
		content.Sections, content.Relatives, content.IsUndefined = s.sectionsOf(symbols), relativesOf(answers.kin, subject.Repo), len(symbols) == 0
	}
	for _, role := range [][2]string{{"All", ""}, {"Uses", "reference"}, {"Definitions", "definition"}, {"Declarations", "declaration"}, {"Derived", "derived"}, {"Overrides", "override"}} {
		content.Roles = append(content.Roles, link{Label: role[0], URL: pager.url("role", role[1]) + "#references", Current: params.Get("role") == role[1]})
	}
	content.Resolved, content.ByName = s.listByConfidence(pager, answers.references)
	v.frame.Title = content.Name
	return show(v, "symbol", content)
}

type symbolAnswers struct {
	definitions *api.Symbols
	kin         kinship
	references  *api.Page
}

// askAbout asks the questions of a symbol's page side by side.
func (s *site) askAbout(v *visit, subject api.Subject, pager *pager) (symbolAnswers, error) {
	answers := symbolAnswers{definitions: &api.Symbols{}, kin: kinship{Hierarchy: &api.Hierarchy{}}}
	group, ctx := errgroup.WithContext(v.Context())
	goSafely(group, func() error {
		found, err := s.service.Definition(ctx, &api.DefinitionRequest{Subject: subject, Partial: true})
		if err == nil {
			answers.definitions = found
		}
		return unlessNotFound(err)
	})
	if pager.isFirst() {
		goSafely(group, func() error {
			found, err := s.askForKin(ctx, subject)
			if err == nil {
				answers.kin = found
			}
			return unlessNotFound(err)
		})
	}
	request := &api.ReferencesRequest{Subject: subject, Roles: pager.params["role"]}
	v.question = request
	goSafely(group, func() (err error) {
		answers.references, err = pager.fetch(false, func(paging api.Paging, filter string) (*api.Page, error) {
			request.Paging = paging
			request.Filter = filter
			return s.service.References(ctx, request)
		})
		return err
	})
	err := group.Wait()
	v.frame.cover(answers.definitions.Coverage)
	v.frame.cover(answers.kin.Coverage)
	return answers, err
}

// goSafely turns a panic into the request's error. Off the handler's own goroutine it would end the whole server.
func goSafely(group *errgroup.Group, work func() error) {
	group.Go(func() error { return panics.Catch(work) })
}

func unlessNotFound(err error) error {
	if isProblem(err, api.NotFound) {
		return nil
	}
	return err
}

// nameAfter heads the page with the symbol's qualified name, or with what several symbols have in common.
func (p *symbolPage) nameAfter(symbols []api.Symbol, references *api.Page) {
	targets := targetsOf(symbols)
	if len(targets) == 0 {
		p.Name = cmp.Or(p.Name, firstMatch(references))
		return
	}
	first := targets[0]
	if slices.ContainsFunc(targets, func(other api.Symbol) bool { return other.Name != first.Name && other.Language == first.Language }) {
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

func (s *site) sectionsOf(symbols []api.Symbol) (sections []siteSection) {
	records, rest := partition(symbols, func(found api.Symbol) bool { return found.Language == "TableGen" })
	definitions, declarations := partition(rest, isDefinition)
	recordHeading := "TableGen definitions"
	// A class of TableGen may share its name with one of C++, but only a record is generated into it.
	if len(rest) > 0 && slices.ContainsFunc(records, func(found api.Symbol) bool { return found.Kind == symbol.Record.String() }) {
		recordHeading = "TableGen origin"
	}
	add := func(heading string, symbols []api.Symbol, mayFold bool) {
		if sites := s.sitesOf(symbols); len(sites) > 0 {
			sections = append(sections, siteSection{heading, sites[:min(len(sites), maxSites)], len(sites), mayFold && len(sites) > fewDeclarations})
		}
	}
	add("Definitions", definitions, false)
	add(recordHeading, records, false)
	add("Declarations", declarations, len(definitions) > 0)
	return sections
}

// sitesOf folds the symbols that differ only in their line numbers and indents.
func (s *site) sitesOf(symbols []api.Symbol) []definitionSite {
	groups := symbolview.Group(symbols, func(found *api.Symbol) [5]string {
		return [5]string{found.Name, found.Kind, found.Raw(), strings.TrimSpace(found.Text), found.Confidence}
	})
	sites := make([]definitionSite, len(groups))
	for i, group := range groups[:min(len(groups), maxSites)] {
		repo, found := group.Latest()
		painted := s.painter.Excerpt(found.Language, strings.TrimSpace(found.Text))
		sites[i] = definitionSite{
			Symbol: *found, Label: labelOf(found.Raw()), HTML: painted.HTML(nil), Forks: forksOf(group),
			URL: placeURL(repo, found.Raw(), found.Line, found.Column), Page: symbolURL(repo, found.Raw(), found.Line, found.Column),
		}
	}
	return sites
}

// listByConfidence sets apart the lines that are matched by name only. The second listing has the links to other pages.
func (s *site) listByConfidence(p *pager, page *api.Page) (resolved, byName listing) {
	var sure, unsure []api.File
	for _, entry := range page.Files {
		guessed, known := partition(entry.Lines, func(line api.Line) bool { return line.Confidence == api.ByName })
		if entry.Lines = known; len(known) > 0 {
			sure = append(sure, entry)
		}
		if entry.Lines = guessed; len(guessed) > 0 {
			unsure = append(unsure, entry)
		}
	}
	byName = p.links(page)
	byName.Hits = s.fold(p, unsure, false)
	return listing{Hits: s.fold(p, sure, false)}, byName
}
