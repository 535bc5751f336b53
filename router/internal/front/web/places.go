package web

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/api/pasted"
	"github.com/tine-search/tine/internal/lang/detect"
)

const (
	// maxNamedFiles bounds the files of one place that are shown beside something else.
	maxNamedFiles = 5
	// filesPerPage bounds those that have a page to themselves.
	filesPerPage = 200
)

// repoPrefix is too long for a drive.
var repoPrefix = regexp.MustCompile(`^[^:/\\]{2,}:`)

// A pastedPlace is one place of what was pasted, with some of the files that it may mean.
type pastedPlace struct {
	*api.Place
	// Label is the place as it was pasted.
	Label     string
	Locations []location
	// Symbol is the page of a frame's function, if the frame has no line.
	Symbol string
	// All leads to the list of all its files, if some are left out.
	All string
}

// A placesPage offers the files of one place, or the places of a longer text.
type placesPage struct {
	Heading string
	// One is set for a single place, and From and To number the files of it that are shown.
	One      *pastedPlace
	From, To int
	Paging   listing
	Several  []pastedPlace
	More     int
	Steps    []link
}

// locate looks up the places or the file's name in a query. It asks the engine only if there may be any.
func (s *server) locate(r *pageRequest, form searchForm, limit, skip int) (*api.Places, error) {
	if !pasted.IsFileName(form.Query) && len(pasted.Places(form.Query)) == 0 {
		return &api.Places{}, nil
	}
	request := &api.LocateRequest{
		Text: form.Query, Filter: searchForm{}.filter(form.Filters["repo"]), Limit: limit, Skip: skip, Partial: true,
	}
	if slices.Contains(r.forks, form.Reading) {
		request.Prefer = form.Reading
	}
	found, err := s.service.Locate(r.Context(), request)
	if err != nil {
		return nil, err
	}
	r.layout.addMissing(found.Coverage)
	return found, nil
}

// namedFiles returns the first files of a query's likeliest place, or nil if it has none.
func (s *server) namedFiles(r *pageRequest, form searchForm) (*pastedPlace, error) {
	found, err := s.locate(r, form, maxNamedFiles, 0)
	if err != nil {
		return nil, err
	}
	if place := found.Likeliest(); place != nil && place.Total > 0 {
		return new(newPastedPlace(form, place)), nil
	}
	return nil, nil
}

func newPastedPlace(form searchForm, place *api.Place) pastedPlace {
	p := pastedPlace{Place: place, Label: cmp.Or(place.Path, place.Function)}
	if place.Line > 0 {
		p.Label += ":" + lineAndColumn(place.Line, place.Column)
	}
	if place.Line == 0 && place.Function != "" && place.Note == "" {
		p.Symbol = urlWith("/symbol", nil, "name", place.Function, "repo", cmp.Or(place.Repo, only(form.Filters["repo"])))
	}
	for _, file := range place.Files {
		open := func(repo string) string { return lineURL(repo, file.Raw(), place.Line, place.Column) }
		p.Locations = append(p.Locations, location{
			Path: labelOf(file.Raw()), Line: place.Line, URL: open(file.Repo),
			Forks: markFork(listForks(file.Repos, open), file.Repo),
		})
	}
	if len(place.Files) < place.Total {
		p.All = form.with("q", p.Label, "from", place.Repo, "files", "1", "literal", "")
	}
	return p
}

// markFork marks the fork that a location opens in.
func markFork(list forkList, repo string) forkList {
	for _, group := range list.Groups {
		for i := range group.Forks {
			group.Forks[i].Current = group.Forks[i].Name == repo
		}
	}
	return list
}

// URL is where a place leads, if it is certain.
func (p pastedPlace) URL() string {
	if !p.IsCertain() {
		return ""
	}
	if p.Symbol != "" || len(p.Locations) == 0 {
		return p.Symbol
	}
	return p.Locations[0].URL
}

// openPasted answers a query that is a place or a compiler's message, and reports whether it did.
// The parameter "files" asks for the list of a name's files, from that one on.
func (s *server) openPasted(r *pageRequest, form searchForm) (isAnswered bool, err error) {
	first := r.number("files")
	found, err := s.locate(r, form, filesPerPage, max(0, first-1))
	if err != nil {
		return false, err
	}
	place := found.Likeliest()
	if pasted.IsMessage(form.Query) && !isCrash(found) && !isAboutOwnSource(place) {
		inFork := form
		if len(found.Places) > 0 {
			inFork.Reading = cmp.Or(found.Places[0].Repo, form.Reading)
		}
		if meaning := s.messageMeaning(r.Context(), inFork, 1); meaning.URL != "" {
			return true, r.redirect(meaning.URL)
		}
	}
	if place == nil || first == 0 && pasted.IsFileName(form.Query) {
		return false, nil
	}
	page := placesPage{More: found.More, Steps: []link{asTextStep(form)}}
	likeliest := newPastedPlace(form, place)
	switch {
	case !standsOut(found, place):
		page.listPlaces(form, found)
	case likeliest.URL() != "" && first == 0:
		return true, r.redirect(likeliest.URL())
	default:
		page.listFiles(r, &likeliest, max(1, first))
		if prefix := repoPrefix.FindString(place.Path); prefix != "" && place.Note != "" {
			dropped := form.with("q", strings.Replace(form.Query, prefix, "", 1))
			page.Steps = slices.Insert(page.Steps, 0, link{Label: "Drop “" + prefix + "”", URL: dropped})
		}
	}
	return true, render(r, "places", page)
}

func isCrash(found *api.Places) bool {
	return slices.ContainsFunc(found.Places, func(p api.Place) bool {
		return p.Kind == string(pasted.Assertion) || p.Kind == string(pasted.Frame)
	})
}

// isAboutOwnSource reports whether a message is about one indexed file that is not a test, by its whole path or
// with its fork. Its reader is building that code, and wants the place more than the compiler's source.
func isAboutOwnSource(place *api.Place) bool {
	if place == nil || !place.IsCertain() || len(place.Files) == 0 {
		return false
	}
	path := place.Files[0].Path
	isWhole := strings.HasSuffix(strings.ReplaceAll(place.Path, `\`, "/"), path)
	return (isWhole || place.Repo != "" && strings.Contains(place.Path, place.Repo)) && !detect.Detect(path, nil).Test
}

// standsOut reports whether the other places of a text only lead up to one, as includes and notes do to an error.
func standsOut(found *api.Places, place *api.Place) bool {
	if len(found.Places) == 1 {
		return true
	}
	isFailure := func(kind string) bool { return kind == string(pasted.Error) || kind == string(pasted.Assertion) }
	return isFailure(place.Kind) && !slices.ContainsFunc(found.Places, func(other api.Place) bool {
		return !other.Likely && (isFailure(other.Kind) || other.Kind == string(pasted.Frame))
	})
}

func (p *placesPage) listPlaces(form searchForm, found *api.Places) {
	p.Heading = plural(len(found.Places), "place") + " in what you pasted"
	for i := range found.Places {
		place := &found.Places[i]
		place.Files = place.Files[:min(len(place.Files), maxNamedFiles)]
		p.Several = append(p.Several, newPastedPlace(form, place))
	}
}

func (p *placesPage) listFiles(r *pageRequest, place *pastedPlace, first int) {
	p.One = place
	p.From = first
	p.To = first + len(place.Files) - 1
	p.Heading = plural(place.Total, "file") + " could be meant"
	if p.To < place.Total {
		p.Paging.Next = r.urlWith("files", numberParam(p.To+1))
	}
	if first > 1 {
		p.Paging.Previous = r.urlWith("files", numberParam(max(1, min(first, place.Total)-filesPerPage)))
	}
	if first > 1+filesPerPage {
		p.Paging.First = r.urlWith("files", "1")
	}
}

// sentence gives a note of the API a capital and a full stop.
func sentence(note string) string {
	if note == "" {
		return ""
	}
	return strings.ToUpper(note[:1]) + note[1:] + "."
}
