package web

import (
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/api/symbolview"
)

// maxRecords bounds the records of one name on a page. Every target may have one.
const maxRecords = 20

type recordForm struct {
	Name, Fields, Repo string
	Repos              []string
}

type recordsResult struct {
	Records []recordView
	// More counts the records that there was no room for.
	More   int
	Absent []string
	// Unknown are the fields that were asked for, and that no record has.
	Unknown []string
	Empty   *notice
}

type recordView struct {
	Name, Reason string
	Place        place
	Forks        forkList
	Symbol       string
	Classes      []link
	// Differing and Common are the fields that differ between forks, and the others.
	Differing, Common []fieldView
	// CommonHeading claims that no field differs only if all are known.
	CommonHeading string
}

type fieldView struct {
	Name, Type string
	Values     []valueView
	Absent     []string
}

type valueView struct {
	Text, Hex, Reason string
	// URL leads to the record that the value names, if it is one.
	URL   string
	Place place
	// Forks is empty if all have the value.
	Forks forkList
}

// A place is a link to a line, or to a file if the line is zero.
type place struct {
	Path pathLabel
	Line int
	URL  string
}

func placeOf(repo, path string, line int) place {
	return place{Path: labelOf(path), Line: line, URL: lineURL(repo, path, line, 0)}
}

func recordURL(name, repo string) string { return urlWith("/record", nil, "name", name, "repo", repo) }

func (s *server) record(r *pageRequest) (err error) {
	if err := r.checkPart(); err != nil {
		return err
	}
	form := recordForm{
		Name: strings.TrimSpace(r.params.Get("name")), Fields: r.params.Get("field"), Repo: r.params.Get("repo"),
	}
	r.layout.Title = strings.TrimSpace("Record " + form.Name)
	keepForm(r, "record", &form)
	r.offerNarrowing()
	if form.Repos, err = s.repoNames(r); err != nil {
		return err
	}
	if form.Name == "" {
		return renderForm(r)
	}
	request := &api.RecordRequest{
		Subject: api.Subject{Symbol: form.Name, Repo: form.Repo},
		Fields:  strings.Fields(strings.ReplaceAll(form.Fields, ",", " ")),
		Partial: true,
	}
	r.apiRequest = request
	found, err := s.service.Record(r.Context(), request)
	if err != nil {
		return err
	}
	r.layout.addMissing(found.Coverage)
	result := recordsOf(found, request)
	if len(result.Records) == 0 {
		result.Empty = r.emptyNotice("No record has that name.",
			"It may be misspelt, or be a class: only a def has values.",
			append(r.without("Look in all forks", "repo"), s.correctName(r, "name", form.Name)...)...)
	}
	return renderAnswer(r, result)
}

func recordsOf(found *api.Records, request *api.RecordRequest) *recordsResult {
	records, unknown := symbolview.Records(found, request.Fields)
	result := &recordsResult{Absent: found.Absent, More: max(len(records)-maxRecords, 0), Unknown: unknown}
	if !found.Complete {
		// A missing slice may hold the record, or the class that declares a field.
		result.Absent = nil
		result.Unknown = nil
	}
	for _, record := range records[:min(len(records), maxRecords)] {
		view := recordViewOf(&record, request.Repo)
		view.CommonHeading = commonHeading(&record, found.Complete, len(request.Fields) > 0)
		result.Records = append(result.Records, view)
	}
	return result
}

func commonHeading(record *symbolview.Record, isComplete, isSelection bool) string {
	isKnown := isComplete
	for _, version := range record.Versions {
		isUnknown := func(field api.Field) bool { return field.Text() == "" }
		isKnown = isKnown && version.Reason == "" && !slices.ContainsFunc(version.Fields, isUnknown)
	}
	switch {
	case slices.ContainsFunc(record.Fields, func(field symbolview.Field) bool { return field.Differs }):
		return "Other fields"
	case len(record.Versions) == 1:
		return "Fields"
	case !isKnown:
		return "Fields, of which some could not be compared"
	case isSelection:
		return "None of these fields differs between forks"
	}
	return "No field differs between forks"
}

func recordViewOf(record *symbolview.Record, chosenRepo string) recordView {
	repo, latest := record.Latest()
	view := recordView{
		Name: record.Name, Reason: latest.Reason, Place: placeOf(repo, latest.Raw(), latest.Line),
		Symbol: urlWith("/symbol", nil, "name", record.Name, "repo", chosenRepo),
		Forks: listForks(record.Repos(), func(repo string) string {
			return lineURL(repo, record.Versions[repo].Raw(), record.Versions[repo].Line, 0)
		}),
	}
	for _, class := range latest.Classes {
		view.Classes = append(view.Classes, link{Label: class, URL: urlWith("/symbol", nil, "name", class, "repo", repo)})
	}
	for _, field := range record.Fields {
		if field.Differs {
			view.Differing = append(view.Differing, fieldViewOf(&field, chosenRepo))
		} else {
			view.Common = append(view.Common, fieldViewOf(&field, chosenRepo))
		}
	}
	return view
}

func fieldViewOf(field *symbolview.Field, chosenRepo string) fieldView {
	view := fieldView{Name: field.Name, Type: field.Type, Absent: field.Absent}
	for _, value := range field.Values {
		repo, found := value.Latest()
		shown := valueView{
			Text: found.Text(), Hex: found.Hex(), Reason: found.Reason, Place: placeOf(repo, found.Raw(), found.Line),
		}
		if namesRecord(found.Value) {
			shown.URL = recordURL(found.Value, chosenRepo)
		}
		if !field.IsUniform() {
			shown.Forks = listForks(value.Repos(), func(repo string) string {
				return lineURL(repo, value[repo].Raw(), value[repo].Line, 0)
			})
		}
		view.Values = append(view.Values, shown)
	}
	return view
}

// namesRecord reports whether a value is a record that can be looked up, which an anonymous one cannot.
func namesRecord(value string) bool {
	return qualifiedName.MatchString(value) && !strings.HasPrefix(value, "anonymous_")
}
