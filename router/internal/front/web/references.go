package web

import "github.com/tine-search/tine/internal/api"

type referencesResult struct {
	Resolved, ByName listing
	Unresolved       []string
	Empty            *notice
	// firstMatch is the name of a symbol that has no definition.
	firstMatch string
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

func referencesPager(r *pageRequest) *pager {
	return newPager(r, "/symbol", r.pick("name", "repo", "path", "at", "role", "use", "overloads"), len(r.forks))
}

func referencesRequest(r *pageRequest) *api.ReferencesRequest {
	subject, _ := r.subject()
	params := r.pick("role", "use", "overloads")
	return &api.ReferencesRequest{
		Subject: subject, Roles: params["role"], Uses: params["use"], Overloads: params.Has("overloads"),
	}
}

// referencesOf is the part of a symbol's page that lists its references.
func (s *server) referencesOf(r *pageRequest) (*referencesResult, error) {
	request := referencesRequest(r)
	pager := referencesPager(r)
	page, err := pager.fetch(false, func(paging api.Paging, filter string) (*api.Page, error) {
		request.Paging = paging
		request.Filter = filter
		return s.service.References(r.Context(), request)
	})
	if err != nil {
		return nil, err
	}
	result := &referencesResult{firstMatch: firstMatch(page)}
	if page.Complete && len(page.Symbols) > 0 {
		result.Unresolved = page.Unresolved
	}
	result.Resolved, result.ByName = s.listByConfidence(pager, page)
	switch {
	case len(page.Files) > 0:
	case result.ByName.Next != "":
		result.Empty = r.emptyNotice("There are none in the files read so far. Try the next page.", "")
	case !pager.isFirst():
		result.Empty = r.emptyNotice("There are no more.", "")
	default:
		steps := r.without("Show all references", "role", "use")
		cause := "A use that a macro pastes together is not seen."
		if steps != nil {
			cause = "Only one kind of reference is shown."
		}
		if request.Symbol != "" {
			steps = append(steps, r.without("Look in all forks", "repo")...)
		}
		result.Empty = r.emptyNotice("There are none.", cause, steps...)
	}
	return result, nil
}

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
