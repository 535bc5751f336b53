package engine

import (
	"context"
	"fmt"
	"slices"
	"sort"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/router/internal/paging"
	"github.com/tine-search/tine/router/internal/xref/solve"
)

// pageLines bounds the lines that are resolved for one page. A rarely used member with a very common name may take more
// to fill one, and a short page with a cursor serves better than a time-out.
const pageLines = 50_000

// References returns a page of the lines that name a subject.
func (e *Engine) References(ctx context.Context, request *api.ReferencesRequest) (*api.Page, error) {
	return e.references(ctx, *request, nil)
}

// StreamReferences is to References what StreamSearch is to Search.
func (e *Engine) StreamReferences(ctx context.Context, request *api.ReferencesRequest, emit func(*api.File) error) (*api.Page, error) {
	return e.references(ctx, *request, emit)
}

func parseRoles(names []string) (set uint, err error) {
	for _, name := range names {
		role := symbol.Reference
		for role <= symbol.Override && role.String() != name {
			role++
		}
		if role > symbol.Override {
			return 0, api.Errorf(api.BadRequest, "role is %q, not definition, declaration, reference, derived or override", name)
		}
		set |= 1 << role
	}
	return set, nil
}

func (e *Engine) references(ctx context.Context, request api.ReferencesRequest, emit func(*api.File) error) (page *api.Page, err error) {
	if err := paging.Normalize(&request.Paging); err != nil {
		return nil, err
	}
	w := sweep{filter: request.Filter, request: wire.SearchRequest{
		ByPath: request.Sort == api.SortPath, Files: request.Limit + 1, Lines: request.Lines, AfterLine: request.AfterLine, Context: request.Context,
	}}
	if emit != nil {
		w.request.Files = streamFiles
		w.request.Lines = 0
	} else {
		w.budget = &budget{lines: pageLines}
	}
	if w.roles, err = parseRoles(request.Roles); err != nil {
		return nil, err
	}
	hash := paging.HashQuery("references", fmt.Sprint(request.Subject, w.roles), request.Filter, request.Sort)
	if request.At, w.request.After, err = hash.Resume(request.At, request.Cursor); err != nil {
		return nil, err
	}
	s, err := e.beginSubject(ctx, request.At, request.Partial, request.Subject, request.Filter)
	if err != nil {
		return nil, err
	}
	for _, target := range s.targets {
		if err := s.index.LinkRecords(ctx, target); err != nil {
			return nil, err
		}
	}

	list := s.listMatches(nil)
	symbols, err := s.finish(ctx, list)
	if err != nil {
		return nil, err
	}
	hits := func(yield func(*hit, error) bool) {
		for f, err := range s.findings(ctx, w) {
			if err != nil {
				yield(nil, err)
				return
			}
			if !yield(s.hitOfFinding(f, list, request.Context), nil) {
				return
			}
		}
	}
	if emit != nil {
		page, err = streamHits(s.Request, hits, emit)
	} else {
		page, err = collectPage(s.Request, hits, &request.Paging, hash)
	}
	if err != nil {
		return nil, err
	}
	if emit == nil && w.budget.endedAt != nil && page.Next == "" && page.Complete {
		page.Next = hash.Cursor(s.Generation.Number, *w.budget.endedAt)
	}
	page.Query, page.Symbols, page.Unresolved = s.String(), symbols, s.RepoNames(s.unresolved())
	return page, nil
}

// String gives the subject as a query, as nearly as one can say it.
func (s *subject) String() string {
	if len(s.targets) == 0 {
		return ""
	}
	t := s.targets[0]
	if t.Qualifier == "" && !t.NameOnly && len(t.Matches) > 0 && t.Matches[0].Resolved {
		return "ref:" + t.Matches[0].Entity.Name
	}
	if t.Qualifier == "::" {
		return "ref:::" + t.Name
	}
	return "ref:" + symbol.Join(t.Qualifier, t.Name)
}

// hitOfFinding keeps the lines of an entry that count, and those within context of them.
func (s *subject) hitOfFinding(f *finding, list *symbolList, context int) *hit {
	judged := f.lines
	entry := *f.entry
	if last := len(judged) - 1; judged[last].number == 0 {
		judged = judged[:last]
		entry.MoreLines = true
	}
	// near returns the first judged line that a line is not too far after.
	near := func(number int) int {
		return sort.Search(len(judged), func(i int) bool { return judged[i].number >= number-context })
	}
	entry.Key = f.key
	entry.Repos = f.repos
	entry.Lines = nil
	for _, line := range f.entry.Lines {
		i := near(line.Number)
		if i == len(judged) {
			break
		}
		if judged[i].number <= line.Number+context && (len(entry.Lines) == 0 || entry.Lines[len(entry.Lines)-1].Number < line.Number) {
			entry.Lines = append(entry.Lines, line)
		}
	}
	h := hitOf(s.Request, &entry)
	for i := range h.Lines {
		line := &h.Lines[i]
		if len(judged) == 0 || judged[0].number != line.Line {
			*line = api.Line{Line: line.Line, Text: line.Text, Offset: line.Offset, Ranges: [][2]int{}, Context: true}
			continue
		}
		annotate(line, &judged[0], f, list)
		judged = judged[1:]
	}
	return h
}

func annotate(line *api.Line, judged *judgedLine, f *finding, list *symbolList) {
	v := &judged.verdict
	line.Role, line.Confidence, line.Kind = v.Role.String(), confidence(v.Resolved), ""
	if v.Role == symbol.Definition || v.Role == symbol.Declaration || v.Role == symbol.Override {
		line.Kind = v.Kind.String()
	}
	if len(judged.counts) == len(line.Ranges) && slices.Contains(judged.counts, false) {
		var ranges [][2]int
		for i, counts := range judged.counts {
			if counts {
				ranges = append(ranges, line.Ranges[i])
			}
		}
		line.Ranges = ranges
	}
	here := solve.Location{FileID: wire.FileID{Path: f.key.Path, Blob: f.key.Blob}, Line: line.Line}
	if m := v.target.MatchFor(v.Entity, f.repos, here); m != nil {
		line.Symbol = new(list.add(m, 0, ""))
	}
}
