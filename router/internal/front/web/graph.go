package web

import (
	"net/url"
	"slices"
	"strconv"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/api/symbolview"
)

// levelEntries is the page size of one level of a graph. It counts each fork's entry for a function.
const levelEntries = 300

// maxCallSites bounds the links to the calls in one function.
const maxCallSites = 20

// A graphPage shows the first level of a graph: callers, callees, includers or includes.
type graphPage struct {
	// Subject leads back to the symbol or the file.
	Subject    link
	Repo       string
	Directions []link
	Level      graphLevel
	// Form and Empty stand in place of a first level without rows.
	Form  *subjectForm
	Empty *notice
}

// A graphLevel lists the neighbours of one function or file. A script inserts it below the row of that one.
type graphLevel struct {
	Rows []graphRow
	// Empty is shown if there are no rows, and Next leads to more of them.
	Empty, Next string
	Incomplete  bool
}

type graphRow struct {
	Name       pathLabel
	URL, Title string
	// Expand leads to the row's own neighbours, and is labelled by the name of their relation.
	Expand     link
	Via, Guess string
	IsMissing  bool
	// Forks is empty if every fork that has the subject has this too.
	Forks     forkList
	Sites     []link
	MoreSites int
}

// A direction is one way to walk a graph.
type direction struct{ value, label, empty, cause string }

var (
	callDirections = []direction{
		{
			api.In, "Callers", "No call of it was found.",
			"A call through a pointer, or one that a macro pastes together, is not seen.",
		},
		{api.Out, "Callees", "No call was found in it.", "It may have no body in the index."},
	}
	includeDirections = []direction{
		{
			api.In, "Includers", "Nothing includes it.",
			"Only #include lines in this fork count, not those whose name is a macro.",
		},
		{api.Out, "Includes", "It includes nothing.", "Only #include lines count."},
	}
)

// direction returns the choice that the request names, or else the first.
func (r *pageRequest) direction(choices []direction) direction {
	if r.params.Get("direction") == choices[1].value {
		return choices[1]
	}
	return choices[0]
}

// link leads to the page of this direction, for the subject that params name.
func (d direction) link(path string, params url.Values) link {
	return link{Label: d.label, URL: urlWith(path, params, "direction", d.value)}
}

func directionLinks(choices []direction, current direction, path string, params url.Values) (links []link) {
	for _, choice := range choices {
		to := choice.link(path, params)
		to.Current = choice == current
		links = append(links, to)
	}
	return links
}

func fileParams(repo, path string) url.Values { return url.Values{"repo": {repo}, "path": {path}} }

// keepGraphForm gives a form only to a whole page. The script that asks for a level shows an error's bare text.
func (s *server) keepGraphForm(r *pageRequest, way direction, subject api.Subject) (*subjectForm, error) {
	if r.part() != "" {
		return &subjectForm{}, r.checkPart("level")
	}
	form, err := s.keepSubjectForm(r, way.label, subject)
	form.Direction = way.value
	form.Path = subject.Path
	return form, err
}

func (s *server) calls(r *pageRequest) error {
	subject, params := r.subject()
	way := r.direction(callDirections)
	form, err := s.keepGraphForm(r, way, subject)
	if err != nil {
		return err
	}
	if r.form != nil && form.Name == "" {
		return renderForm(r)
	}
	request := &api.CallsRequest{
		Subject: subject, Direction: way.value, Limit: levelEntries, Cursor: r.params.Get("cursor"), Partial: true,
	}
	r.apiRequest = request
	found, err := s.service.Calls(r.Context(), request)
	if err != nil {
		return err
	}
	content := graphPage{
		Subject:    link{Label: subject.Symbol, URL: urlWith("/symbol", params)},
		Repo:       subject.Repo,
		Directions: directionLinks(callDirections, way, "/calls", params),
		Level:      graphLevel{Empty: way.empty},
		Form:       form,
	}
	r.layout.addMissing(found.Coverage)
	if len(found.Subjects) == 0 {
		content.Level.Empty = "No definition was found."
		content.Empty = s.undefinedNotice(r, subject)
	} else if subject.Symbol == "" {
		content.Subject.Label = found.Subjects[0].Name
	}
	forks := len(reposOf(found.Subjects))
	for _, node := range symbolview.CallTree(found.Symbols, false) {
		content.Level.Rows = append(content.Level.Rows, callRow(node, way, forks))
	}
	return renderGraph(r, content, way, found.Next, found.Coverage)
}

// callRow shows a function as it is in the latest fork, and goes on from there.
func callRow(node *symbolview.CallNode, way direction, forks int) graphRow {
	repo, found := node.Latest()
	place := fileParams(repo, found.Raw())
	place.Set("at", lineAndColumn(found.Line, found.Column))
	sites := node.Call.Sites
	row := graphRow{
		Name:      nameLabel(found),
		URL:       lineURL(repo, found.Raw(), found.Line, found.Column),
		Title:     found.Signature,
		Expand:    way.link("/calls", place),
		Via:       node.Call.Via,
		Guess:     found.Guess(),
		MoreSites: max(0, len(sites)-maxCallSites),
	}
	if len(node.Symbol) < forks {
		row.Forks = forksOf(node.Symbol)
	}
	for i, site := range sites[:len(sites)-row.MoreSites] {
		label := strconv.Itoa(site.Line)
		if i == 0 || site.Raw() != sites[i-1].Raw() {
			label = labelOf(site.Raw()).Name + ":" + label
		}
		row.Sites = append(row.Sites, link{Label: label, URL: lineURL(repo, site.Raw(), site.Line, site.Column)})
	}
	return row
}

func (s *server) includes(r *pageRequest) error {
	f := file{repo: r.params.Get("repo"), path: r.params.Get("path")}
	way := r.direction(includeDirections)
	form, err := s.keepGraphForm(r, way, api.Subject{Repo: f.repo, Path: f.path})
	if err != nil {
		return err
	}
	if r.form != nil && (f.repo == "" || f.path == "") {
		return renderForm(r)
	}
	r.layout.Title = way.label
	request := &api.IncludesRequest{
		Repo: f.repo, Path: f.path, Direction: way.value, Limit: levelEntries, Cursor: r.params.Get("cursor"),
	}
	r.apiRequest = request
	found, err := s.service.Includes(r.Context(), request)
	if isProblem(err, api.NotFound) && slices.Contains(r.forks, f.repo) {
		r.steps = s.correctPath(r, "path", f.repo, f.path)
	}
	if err != nil {
		return err
	}
	content := graphPage{
		Subject:    link{Label: displayPath(f.path), URL: f.url()},
		Repo:       f.repo,
		Directions: directionLinks(includeDirections, way, "/includes", fileParams(f.repo, f.path)),
		Level:      graphLevel{Empty: way.empty},
		Form:       form,
	}
	for i := range found.Files {
		content.Level.Rows = append(content.Level.Rows, includeRow(&found.Files[i], f, way))
	}
	return renderGraph(r, content, way, found.Next, found.Coverage)
}

func includeRow(found *api.Include, subject file, way direction) graphRow {
	includer := found.Raw()
	if way.value == api.Out {
		includer = subject.path
	}
	site := link{
		Label: labelOf(includer).Name + ":" + strconv.Itoa(found.Line),
		URL:   lineURL(subject.repo, includer, found.Line, 0),
	}
	row := graphRow{Name: labelOf(found.Raw()), IsMissing: found.Missing, Sites: []link{site}}
	if !found.Missing {
		row.URL = fileURL(subject.repo, found.Raw())
		row.Expand = way.link("/includes", fileParams(subject.repo, found.Raw()))
	}
	return row
}

// renderGraph sends the page, or only its level if a script asked.
func renderGraph(r *pageRequest, content graphPage, way direction, next string, coverage api.Coverage) error {
	if next != "" {
		content.Level.Next = urlWith(r.URL.Path, r.params, "cursor", next, "part", "")
	}
	if r.params.Get("cursor") != "" {
		content.Level.Empty = "There are no more."
	}
	if r.part() == "level" {
		content.Level.Incomplete = !coverage.Complete
		return render(r, "more-graph", content.Level)
	}
	r.layout.addMissing(coverage)
	if len(content.Level.Rows) == 0 && next == "" && content.Empty == nil {
		steps := r.without("First page", "cursor")
		if content.Form.Action == "/calls" && r.params.Has("name") {
			steps = append(steps, r.without("Look in all forks", "repo")...)
		}
		content.Empty = r.emptyNotice(content.Level.Empty, way.cause, steps...)
	}
	r.layout.Title = way.label + " · " + content.Subject.Label
	return render(r, "graph", content)
}
