package engine

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/lang/cxx/cuse"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/internal/query"
	"github.com/tine-search/tine/router/internal/xref"
	"github.com/tine-search/tine/router/internal/xref/solve"
)

const (
	longestSubject = 8 << 10
	// mostPlaces bounds the files that the end of a path may stand for.
	mostPlaces = 2000
)

// placePattern is PATH:LINE[:COLUMN], with the colon that a compiler prints after it. The path may start with REPO:.
var placePattern = regexp.MustCompile(`^(.*?[^:]):(\d+)(?::(\d+))?:?$`)

// A subject is what a question is about. A place may mean different things in different repos, each a target.
type subject struct {
	*resolver
	targets []*xref.Target
	filter  *query.Query
}

// beginSubject selects the repos that a subject and a filter leave, and resolves the subject in them.
func (e *Engine) beginSubject(ctx context.Context, at api.At, partial bool, asked api.Subject, filter string) (*subject, error) {
	q, err := e.begin(ctx, at, partial)
	if err != nil {
		return nil, err
	}
	if asked, err = q.readSubject(asked); err != nil {
		return nil, err
	}
	if asked.Repo != "" {
		if err := q.selectRepo(asked.Repo); err != nil {
			return nil, err
		}
	}
	s := &subject{}
	if s.filter, _, err = q.prepareFilter(filter); err != nil {
		return nil, err
	}
	s.resolver = q.resolver()
	if asked.Symbol != "" {
		target, err := s.index.Named(ctx, asked.Symbol, q.selected)
		s.targets = []*xref.Target{target}
		return s, err
	}
	return s, s.resolvePlace(ctx, asked)
}

// readSubject checks a subject, and turns a place that is written as a symbol into its parts.
func (q *inquiry) readSubject(s api.Subject) (api.Subject, error) {
	s.Symbol = strings.TrimSpace(s.Symbol)
	switch {
	case len(s.Symbol)+len(s.Path) > longestSubject:
		return s, api.Errorf(api.OverLimit, "the subject is over the limit of %d bytes", longestSubject)
	case s.Symbol != "" && (s.Path != "" || s.Line != 0 || s.Column != 0):
		return s, api.Errorf(api.BadRequest, "give a symbol or a path and a line, not both")
	case s.Symbol == "" && s.Path == "":
		return s, api.Errorf(api.BadRequest, "give a symbol, such as MVT::v32i1, or a path and a line")
	}
	if parts := placePattern.FindStringSubmatch(s.Symbol); parts != nil {
		var lineErr, columnErr error
		s.Line, lineErr = strconv.Atoi(parts[2])
		s.Column, columnErr = strconv.Atoi(cmp.Or(parts[3], "0"))
		if lineErr != nil || columnErr != nil {
			return s, api.Errorf(api.BadRequest, "no file has such a line or column as %q", s.Symbol)
		}
		s.Symbol = ""
		s.Path = parts[1]
		if repo, path, found := strings.Cut(s.Path, ":"); found {
			// A path may have a colon too, so only a known repo is taken for one.
			if _, err := q.repo(repo); err == nil && s.Repo != "" && s.Repo != repo {
				return s, api.Errorf(api.BadRequest, "the place is in repo %s, but the repo asked for is %s", repo, s.Repo)
			} else if err == nil {
				s.Repo = repo
				s.Path = path
			}
		}
	}
	if s.Symbol == "" && (s.Line < 1 || s.Column < 0) {
		return s, api.Errorf(api.BadRequest, "a place needs a line, and lines and columns count from 1")
	}
	if s.Symbol != "" && !isName(s.Symbol) {
		return s, api.Errorf(api.BadRequest, "%q is neither a name, such as MVT::v32i1, nor a place, such as Value.h:120:7", s.Symbol)
	}
	return s, nil
}

// isName allows spaces only where C++ has them: in a conversion's name, and in arguments that were pasted with a name.
func isName(text string) bool {
	_, last := symbol.Split(text)
	head, _, _ := strings.Cut(strings.ReplaceAll(text, "(", "<"), "<")
	return last != "" && head != "" && last[0] != '(' && last[0] != '<' && !strings.ContainsAny(text, "\n\x00") &&
		(!strings.Contains(head, " ") || strings.Contains(head, "operator "))
}

// filesAt returns the versions of the file that a path, or the end of one, names.
// A compiler may print more of a path than the repo has, so what stands before the longest known end is dropped.
func (s *subject) filesAt(ctx context.Context, path string) ([]wire.File, error) {
	files, err := s.list(ctx, wire.ListEnding, path[strings.LastIndexByte(path, '/')+1:])
	if err != nil {
		return nil, err
	}
	endsIn := func(long, short string) bool { return long == short || strings.HasSuffix(long, "/"+short) }
	bare := path
	for strings.HasPrefix(bare, "./") || strings.HasPrefix(bare, "../") {
		_, bare, _ = strings.Cut(bare, "/")
	}
	longest := 0
	for _, file := range files {
		if endsIn(bare, file.Path) {
			longest = max(longest, len(file.Path))
		}
	}
	isWhole := longest == len(bare)
	hasEnding := slices.ContainsFunc(files, func(file wire.File) bool { return endsIn(file.Path, bare) })
	files = slices.DeleteFunc(files, func(file wire.File) bool {
		if hasEnding && !isWhole {
			return !endsIn(file.Path, bare)
		}
		return len(file.Path) != longest || !endsIn(bare, file.Path)
	})
	repo, _, hasColon := strings.Cut(path, ":")
	switch {
	case len(files) > mostPlaces:
		return nil, api.Errorf(api.OverLimit, "%d files end in %q, over the limit of %d: give more of the path, or a repo", len(files), path, mostPlaces)
	case len(files) > 0 || !s.Complete():
		return files, nil
	case hasColon:
		_, err := s.repo(repo)
		return nil, cmp.Or[error](err, api.Errorf(api.NotFound, "no path ends in %q", path))
	}
	return nil, api.Errorf(api.NotFound, "no path ends in %q", path)
}

func (s *subject) resolvePlace(ctx context.Context, place api.Subject) error {
	files, err := s.filesAt(ctx, place.Path)
	if err != nil {
		return err
	}
	var asked []wire.Inspection
	for _, file := range files {
		if place.Line <= file.Lines {
			asked = append(asked, wire.Inspection{FileID: wire.FileID{Path: file.Path, Blob: file.Blob}, Outline: true, UseLines: []int{place.Line}})
		}
	}
	if len(asked) == 0 && len(files) > 0 {
		return api.Errorf(api.NotFound, "%q has no line %d", place.Path, place.Line)
	}
	slices.SortFunc(asked, func(a, b wire.Inspection) int {
		return cmp.Or(strings.Compare(a.Path, b.Path), slices.Compare(a.Blob[:], b.Blob[:]))
	})
	inspected, err := s.index.Inspect(ctx, asked)
	if err != nil {
		return err
	}
	for i := range inspected {
		if file := (&solve.File{SourceFile: inspected[i].File}); file.Repos != nil {
			if err := s.resolveIn(ctx, file, inspected[i].Uses, place); err != nil {
				return err
			}
		}
	}
	return nil
}

// resolveIn adds the target of a place in one version of a file, if there is a name there.
func (s *subject) resolveIn(ctx context.Context, file *solve.File, uses []cuse.Use, place api.Subject) error {
	outline, err := s.index.Outline(ctx, file)
	if err != nil {
		return err
	}
	// The names of operators and destructors are no words, so only the outline has them.
	var declared []cuse.Use
	for _, d := range outline.OnLine(place.Line) {
		// Past its start, a pasted name such as R#i is made of other names.
		if d.Flags&symbol.Unnamed == 0 && (place.Column <= d.Column || !strings.Contains(d.Name, "#")) {
			declared = append(declared, cuse.Use{Name: d.Name, Line: d.Line, Column: d.Column, Form: cuse.Declared, Arguments: cuse.NotCalled})
		}
	}
	use := useAt(slices.Concat(declared, uses), place.Column)
	if use == nil {
		return nil
	}
	// In a list, what a line declares is an argument of the macro that it calls.
	if place.Column > 0 {
		uses = []cuse.Use{*use}
	}
	rest := file.Repos
	if use.Form != cuse.Declared {
		listed, err := s.index.DeclaredByMacro(ctx, file, uses)
		if err != nil {
			return err
		}
		for _, target := range listed {
			s.targets, rest = append(s.targets, target), roaring.AndNot(rest, target.Repos)
		}
	}
	if rest.IsEmpty() {
		return nil
	}
	target, err := s.index.At(ctx, file, use, rest)
	s.targets = append(s.targets, target)
	return err
}

// useAt picks the name at a column. Without one it picks what the line declares, or else the first thing that it calls or names.
func useAt(uses []cuse.Use, column int) *cuse.Use {
	preferences := []func(cuse.Use) bool{
		func(u cuse.Use) bool { return u.Form == cuse.Declared },
		func(u cuse.Use) bool { return u.Form == cuse.Plain && u.Arguments != cuse.NotCalled },
		func(u cuse.Use) bool { return u.Form != cuse.Local && u.Form != cuse.Qualifying },
		func(cuse.Use) bool { return true },
	}
	if column > 0 {
		preferences = []func(cuse.Use) bool{
			func(u cuse.Use) bool { return u.Column <= column && column < u.Column+len(u.Name) },
			// An editor's cursor stands after the word that was typed.
			func(u cuse.Use) bool { return column == u.Column+len(u.Name) },
		}
	}
	for _, isWanted := range preferences {
		if i := slices.IndexFunc(uses, isWanted); i >= 0 {
			return &uses[i]
		}
	}
	return nil
}

// listMatches lists the targets' symbols whose files pass some filters, the best of each target first.
func (s *subject) listMatches(filters query.And) *symbolList {
	list := &symbolList{}
	for rank, more := 0, true; more; rank++ {
		more = false
		for _, target := range s.targets {
			if rank < len(target.Matches) {
				more = true
				if m, passes := s.passing(target.Matches[rank], filters); passes {
					list.add(&m, 0, "")
				}
			}
		}
	}
	return list
}

// unresolved returns the repos where the subject is a name that nothing defines or declares.
func (s *subject) unresolved() *roaring.Bitmap {
	lacking := roaring.New()
	having := roaring.New()
	for _, target := range s.targets {
		lacking.Or(target.Unresolved())
		having.Or(roaring.AndNot(target.Repos, target.Unresolved()))
	}
	return roaring.AndNot(lacking, having)
}
