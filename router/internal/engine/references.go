package engine

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"sort"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/router/internal/paging"
	"github.com/tine-search/tine/router/internal/xref/solve"
)

// maxPageCandidates bounds the lines that are classified for one page. A rarely used member with a very common name
// may need more to fill one, and a short page with a cursor is better than a timeout.
const maxPageCandidates = 50_000

// References returns a page of the lines that name a subject.
func (e *Engine) References(ctx context.Context, request *api.ReferencesRequest) (*api.Page, error) {
	return e.references(ctx, *request, nil)
}

// StreamReferences is to References what StreamSearch is to Search.
func (e *Engine) StreamReferences(
	ctx context.Context, request *api.ReferencesRequest, emit emitter,
) (*api.Page, error) {
	return e.references(ctx, *request, emit)
}

func parseRoles(names []string) (set roleSet, err error) {
	for _, name := range names {
		role := symbol.Reference
		for role <= symbol.Override && role.String() != name {
			role++
		}
		if role > symbol.Override {
			return 0, api.Errorf(api.BadRequest,
				"role is %q, not definition, declaration, reference, derived or override", name)
		}
		set |= 1 << role
	}
	return set, nil
}

func parseLineFilter(request *api.ReferencesRequest) (lineFilter, error) {
	roles, err := parseRoles(request.Roles)
	if err != nil {
		return lineFilter{}, err
	}
	for _, use := range request.Uses {
		if _, isKnown := useWeights[use]; !isKnown {
			return lineFilter{}, api.Errorf(api.BadRequest, "use is %q, not call, write or read", use)
		}
	}
	return lineFilter{roles, request.Uses}, nil
}

// references resolves the subject, finds candidate lines (candidates.go), classifies them (classify.go),
// and turns those that refer to the subject into a page or, with emit, a stream.
func (e *Engine) references(ctx context.Context, request api.ReferencesRequest, emit emitter) (*api.Page, error) {
	if err := paging.Normalize(&request.Paging); err != nil {
		return nil, err
	}
	wanted, err := parseLineFilter(&request)
	if err != nil {
		return nil, err
	}
	question := fmt.Sprint(request.Subject, wanted.roles)
	if len(request.Uses) > 0 || request.Overloads {
		question += fmt.Sprint(request.Uses, request.Overloads)
	}
	cursors := newReferenceCursors("references", question, request.Filter, request.Sort)
	at, after, err := cursors.resume(request.At, request.Cursor)
	if err != nil {
		return nil, err
	}
	s, err := e.beginSubject(ctx, at, request.Partial, request.Subject, request.Filter, request.Overloads)
	if err != nil {
		return nil, err
	}
	for _, target := range s.targets {
		if err := s.index.LinkRecords(ctx, target); err != nil {
			return nil, err
		}
	}
	if err := s.findPrivateFiles(ctx); err != nil {
		return nil, err
	}
	list := s.listMatches(nil)
	var symbols []api.Symbol
	if emit != nil {
		if symbols, err = s.finish(ctx, list); err != nil {
			return nil, err
		}
	}

	search := s.newReferenceSearch(searchOptions(&request.Paging, after, emit != nil), wanted)
	hash, err := cursors.keepOrder(search.candidates)
	if err != nil {
		return nil, err
	}
	mark := func(line *api.Line, reference *referenceLine, f *fileReferences) { annotate(line, reference, f, list) }
	hits := hitsOf(search.files(ctx), func(f *fileReferences) *hit { return s.hitOf(f, request.Context, mark) })
	page, err := search.page(hits, &request.Paging, hash, emit)
	if err == nil && emit == nil {
		symbols, err = s.finish(ctx, list.only(renumberSymbols(page, list)))
	}
	if err != nil {
		return nil, err
	}
	if page.Coverage = s.Coverage(); !page.Complete {
		page.Next = ""
	}
	page.Query = s.String()
	page.Symbols = symbols
	page.MoreSymbols = len(list.symbols) - len(symbols)
	page.Unresolved = s.RepoNames(s.unresolved())
	return page, nil
}

// page collects the hits that a search gives or, with emit, streams them.
func (s *referenceSearch) page(
	hits iter.Seq2[*hit, error], limits *api.Paging, hash paging.QueryHash, emit emitter,
) (page *api.Page, err error) {
	r := s.classifier.Request
	if emit != nil {
		page, err = streamHits(r, hits, emit)
	} else {
		s.maxClassified = maxPageCandidates
		page, err = collectPage(r, hits, limits, hash)
	}
	if err != nil {
		return nil, err
	}
	if s.stoppedAt != nil && page.Next == "" && page.Complete {
		page.Next = hash.Cursor(r.Generation.Number, *s.stoppedAt)
	}
	page.Stats.Units = s.classifier.index.Cxx.Units()
	return page, nil
}

// leadingSymbols is how many of the subject's best symbols every page has. A common name has thousands.
const leadingSymbols = 32

// renumberSymbols returns the indexes of the symbols that a page gets, and makes its lines point into those.
func renumberSymbols(page *api.Page, list *symbolList) (indexes []int) {
	for i := range min(len(list.symbols), leadingSymbols) {
		indexes = append(indexes, i)
	}
	numbers := map[int]int{}
	for i := range page.Files {
		for _, line := range page.Files[i].Lines {
			if line.Symbol == nil || *line.Symbol < leadingSymbols {
				continue
			}
			if numbers[*line.Symbol] == 0 {
				numbers[*line.Symbol] = len(indexes)
				indexes = append(indexes, *line.Symbol)
			}
			*line.Symbol = numbers[*line.Symbol]
		}
	}
	return indexes
}

// String returns the query that comes closest to the subject. It is only for display.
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

// hitOf keeps the lines of an entry that refer to the subject, which it gives to mark, and their context.
func (s *subject) hitOf(f *fileReferences, context int, mark func(*api.Line, *referenceLine, *fileReferences)) *hit {
	references := f.lines
	entry := *f.entry
	entry.Key = f.key
	entry.Repos = f.repos
	entry.MoreLines = entry.MoreLines || f.truncated
	entry.Lines = nil
	for _, line := range f.entry.Lines {
		// Find the first reference whose context does not end before the line.
		i := sort.Search(len(references), func(i int) bool { return references[i].number+context >= line.Number })
		if i == len(references) {
			break
		}
		// The parts of a long entry may repeat a line of context.
		isRepeat := len(entry.Lines) > 0 && entry.Lines[len(entry.Lines)-1].Number >= line.Number
		if references[i].number-context <= line.Number && !isRepeat {
			entry.Lines = append(entry.Lines, line)
		}
	}
	h := (&hitMaker{request: s.Request}).hitOf(&entry)
	for i := range h.Lines {
		line := &h.Lines[i]
		if len(references) == 0 || references[0].number != line.Line {
			*line = api.Line{Line: line.Line, Text: line.Text, Offset: line.Offset, Ranges: [][2]int{}, Context: true}
			continue
		}
		mark(line, &references[0], f)
		references = references[1:]
	}
	return h
}

// annotate adds to a line its role, its confidence and the symbol that it refers to.
func annotate(line *api.Line, reference *referenceLine, f *fileReferences, list *symbolList) {
	use := &reference.best
	line.Role = use.Role.String()
	line.Confidence = confidence(use.Resolved)
	line.Reason = reason(use.Resolved, use.Reason)
	line.Use = use.Use
	line.Kind = ""
	if use.Role == symbol.Definition || use.Role == symbol.Declaration || use.Role == symbol.Override {
		line.Kind = use.Kind.String()
	}
	narrowRanges(line, reference, f)
	here := solve.Location{FileID: wire.FileID{Path: f.key.Path, Blob: f.key.Blob}, Line: line.Line}
	if m := use.target.MatchFor(use.Entity, f.repos, here); m != nil {
		line.Symbol = new(list.add(m, 0, ""))
	}
}

// narrowRanges leaves the ranges of a line that refer to the subject.
func narrowRanges(line *api.Line, reference *referenceLine, _ *fileReferences) {
	var ranges [][2]int
	for i, at := range line.Ranges {
		// Where occurrences were ruled out unread, only their columns tell which is which.
		column := line.Offset + at[0] + 1
		refers := slices.ContainsFunc(reference.uses, func(u classifiedUse) bool { return u.use.Column == column })
		if len(reference.refers) == len(line.Ranges) {
			refers = reference.refers[i]
		}
		if refers {
			ranges = append(ranges, at)
		}
	}
	if len(ranges) > 0 {
		line.Ranges = ranges
	}
}
