package engine

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/lang/profile"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/internal/lang/tablegen/eval"
	"github.com/tine-search/tine/internal/lang/tablegen/lexer"
	"github.com/tine-search/tine/internal/lang/tablegen/value"
	"github.com/tine-search/tine/router/internal/pinned"
	"github.com/tine-search/tine/router/internal/xref/solve"
	"github.com/tine-search/tine/router/internal/xref/tablegen"
)

const (
	maxRecordFields = 1000
	// maxRecordBytes bounds the text of one record's values.
	maxRecordBytes = 4 << 20
)

// Record evaluates the TableGen records that a subject names.
func (e *Engine) Record(ctx context.Context, request *api.RecordRequest) (*api.Records, error) {
	if len(request.Fields) > maxRecordFields {
		return nil, api.Errorf(api.OverLimit, "a request may name at most %d fields", maxRecordFields)
	}
	q, err := e.findRecords(ctx, request)
	if err == nil && len(q.results) == 0 {
		q, err = e.recordOfField(ctx, q, *request)
	}
	if err != nil {
		return nil, err
	}
	return q.answer(), nil
}

func (e *Engine) findRecords(ctx context.Context, request *api.RecordRequest) (*recordQuery, error) {
	q, err := e.recordByName(ctx, request)
	if err != nil || len(q.results) > 0 {
		return q, err
	}
	return e.recordByDefinition(ctx, q.At(), request)
}

// recordOfField reads the subject as RECORD::FIELD, after a query has found no record of its whole name.
func (e *Engine) recordOfField(
	ctx context.Context, failed *recordQuery, request api.RecordRequest,
) (*recordQuery, error) {
	owner, field := symbol.Split(strings.TrimSpace(request.Symbol))
	if !lexer.IsWord(strings.ReplaceAll(owner, "::", "")) {
		return failed, nil
	}
	request.At = failed.At()
	request.Symbol = owner
	request.Fields = append([]string{field}, request.Fields...)
	q, err := e.findRecords(ctx, &request)
	if err != nil {
		return nil, err
	}
	q.results = slices.DeleteFunc(q.results, func(r tablegen.Result[api.Record]) bool {
		return len(r.Value.Fields) == 0 || r.Value.Fields[0].Name != field
	})
	return q, nil
}

// A recordQuery collects the records of one request.
type recordQuery struct {
	*resolver
	fields  []string
	results []tablegen.Result[api.Record]
}

// recordByName takes the subject for a record's own name, which needs no other language to be resolved.
func (e *Engine) recordByName(ctx context.Context, request *api.RecordRequest) (*recordQuery, error) {
	r, err := pinned.Begin(ctx, e.cluster, request.At, request.Partial)
	if err != nil {
		return nil, err
	}
	asked, places, err := parseSubject(request.Subject)
	if err != nil {
		return nil, err
	}
	if asked.Repo != "" {
		if err := r.SelectRepo(asked.Repo); err != nil {
			return nil, err
		}
	}
	filter, _, err := r.ParseFilter(request.Filter)
	if err != nil {
		return nil, err
	}
	if len(filter.NotIn) > 0 {
		return nil, api.Errorf(api.BadQuery, "notin: picks lines, not records; this filter takes repo:, path:, lang: and is:")
	}
	q := &recordQuery{resolver: e.newResolver(r), fields: request.Fields}
	if len(places) > 0 || strings.Contains(asked.Symbol, "::") {
		return q, nil
	}
	return q, q.add(ctx, asked.Symbol, func(file *solve.File) *roaring.Bitmap {
		return r.ReposPassing(&file.SourceFile, file.Repos, filter.Filters)
	})
}

// recordByDefinition evaluates the records that are the definition of a place, a name in C++ or another spelling.
func (e *Engine) recordByDefinition(ctx context.Context, at api.At, request *api.RecordRequest) (*recordQuery, error) {
	s, err := e.beginSymbols(ctx, at, request.Partial, request.Subject, request.Filter)
	if err != nil {
		return nil, err
	}
	q := &recordQuery{resolver: s.resolver, fields: request.Fields}
	for _, target := range s.targets {
		if err := s.index.AddSourceRecords(ctx, target); err != nil {
			return nil, err
		}
		// The match of a pasted record is its defm, so its own name may be that of the target.
		names := profile.RecordNames(target.Name, target.Qualifier)
		var matches []solve.Match
		for _, m := range target.Matches {
			m, passes := s.filterMatch(m, s.filter.Filters)
			if passes && m.File.Syntax == symbol.TableGen && (m.Kind == symbol.Record || m.Kind == symbol.Class) {
				matches = append(matches, m)
				if m.Rank == matches[0].Rank && !slices.Contains(names, m.Entity.Name) {
					names = append(names, m.Entity.Name)
				}
			}
		}
		if err := q.addFirst(ctx, names, matches); err != nil {
			return nil, err
		}
	}
	return q, nil
}

// addFirst adds, for each repo, the first of some names that the files of some matches define.
func (q *recordQuery) addFirst(ctx context.Context, names []string, matches []solve.Match) error {
	if len(matches) == 0 {
		return nil
	}
	for _, name := range names {
		having := q.having()
		err := q.add(ctx, name, func(file *solve.File) *roaring.Bitmap {
			repos := roaring.New()
			for i := range matches {
				if matches[i].File.FileID == file.FileID {
					repos.Or(matches[i].Repos)
				}
			}
			return roaring.AndNot(repos, having)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (q *recordQuery) add(ctx context.Context, name string, selects tablegen.Selector) error {
	results, err := tablegen.Evaluate(ctx, q.index.TableGen(), name, q.Selected, selects, func(r *eval.Record) api.Record {
		record := describeRecord(r, q.fields)
		record.Name = name
		return record
	})
	isClass := func(r tablegen.Result[api.Record]) bool { return r.IsClass }
	q.results = append(q.results, slices.DeleteFunc(slices.Clone(results), isClass)...)
	// A class is only meant where no record has its name.
	having := q.having()
	for _, class := range results {
		if class.Repos = roaring.AndNot(class.Repos, having); !class.Repos.IsEmpty() {
			class.Value.Reason = cmp.Or(class.Value.Reason, "it is a class, so what needs its arguments is left out")
			q.results = append(q.results, class)
		}
	}
	return err
}

func (q *recordQuery) having() *roaring.Bitmap {
	repos := roaring.New()
	for _, result := range q.results {
		repos.Or(result.Repos)
	}
	return repos
}

// answer gives one entry to the repos whose records are equal, though their programs differ elsewhere.
func (q *recordQuery) answer() *api.Records {
	answer := &api.Records{
		Records: []api.Record{}, Absent: q.RepoNames(roaring.AndNot(q.Selected, q.having())), Coverage: q.Coverage(),
	}
	var repos []*roaring.Bitmap
	for _, result := range q.results {
		record := result.Value
		record.Root = result.Program.Root
		isSame := func(other api.Record) bool { return other.Line == record.Line && reflect.DeepEqual(other, record) }
		if i := slices.IndexFunc(answer.Records, isSame); i >= 0 {
			repos[i] = roaring.Or(repos[i], result.Repos)
		} else {
			answer.Records = append(answer.Records, record)
			repos = append(repos, result.Repos)
		}
	}
	for i := range answer.Records {
		answer.Records[i].Repos = q.RepoNames(repos[i])
	}
	// Repos are numbered in the order of indexing, on which an answer must not depend.
	firstOfRoot := map[string]int{}
	for i, record := range slices.Backward(answer.Records) {
		firstOfRoot[record.Root] = i
	}
	slices.SortStableFunc(answer.Records, func(a, b api.Record) int {
		return cmp.Or(firstOfRoot[a.Root]-firstOfRoot[b.Root], slices.Compare(a.Repos, b.Repos))
	})
	answer.MarkDifferences()
	return answer
}

// describeRecord evaluates some fields, or all if none are named. It leaves out those that the record lacks.
func describeRecord(r *eval.Record, names []string) api.Record {
	record := api.Record{FilePath: api.NewFilePath(r.Pos().Path()), Classes: r.Classes(), Fields: []api.Field{}}
	record.Line, _ = r.Pos().Position()
	if missing := r.Missing(); missing != nil {
		record.Reason = reasonOf(missing)
	}
	if len(names) == 0 {
		names = r.FieldNames()
	}
	seen := map[string]bool{}
	size := 0
	for _, name := range names {
		if seen[name] {
			continue
		}
		seen[name] = true
		if f, exists := r.Field(name); exists {
			field := api.Field{Name: name, Type: f.Type, FilePath: api.NewFilePath(f.Pos.Path())}
			field.Line, _ = f.Pos.Position()
			if size > maxRecordBytes {
				field.Reason = fmt.Sprintf("the values pass the limit of %d MiB; ask for this field alone", maxRecordBytes>>20)
			} else {
				setValue(&field, r.Describe(f.Value))
			}
			size += len(field.Value) + len(field.Expression)
			record.Fields = append(record.Fields, field)
		}
	}
	return record
}

func setValue(field *api.Field, d value.Description) {
	switch {
	case d.Unknown != nil:
		field.Reason = reasonOf(d.Unknown)
	case d.HasAnonymous:
		field.Expression = d.Text
		field.Reason = "it has an anonymous record, whose number only a whole run of TableGen gives"
	default:
		field.Value = d.Text
	}
}

func reasonOf(unknown *value.Unknown) string {
	if unknown.Pos.Source == nil {
		return unknown.Reason
	}
	return fmt.Sprintf("%s (%s)", unknown.Reason, unknown.Pos)
}
