package engine

import (
	"context"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/api/pasted"
	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/internal/query"
	"github.com/tine-search/tine/router/internal/pinned"
	"github.com/tine-search/tine/router/internal/xref"
	"github.com/tine-search/tine/router/internal/xref/cxx"
	"github.com/tine-search/tine/router/internal/xref/solve"
	"github.com/tine-search/tine/router/internal/xref/spelling"
)

const (
	maxSubjectBytes = 8 << 10
	// maxPlaceFiles bounds the files that the end of a path may stand for.
	maxPlaceFiles = 2000
)

var flagWithValue = regexp.MustCompile(`^-[\w-]+[=,]`)

// A subject is the symbol that a request is about, given as a name or as a place (a path and a line).
// A place may mean different symbols in different repos, and each is a target.
type subject struct {
	*resolver
	targets []*xref.Target
	// filter and question are the request's filters, parsed and as the shards get them. Any terms in them do not count.
	filter   *query.Query
	question wire.Question
	// privacy, once findPrivateFiles has run, is nil unless only some files can use the targets.
	privacy *cxx.Privacy
}

// beginSubject selects the repos that a subject and a filter leave, and resolves the subject in them.
func (e *Engine) beginSubject(
	ctx context.Context, at api.At, partial bool, asked api.Subject, filter string, allOverloads bool,
) (*subject, error) {
	r, err := pinned.Begin(ctx, e.cluster, at, partial)
	if err != nil {
		return nil, err
	}
	asked, places, err := parseSubject(asked)
	if err != nil {
		return nil, err
	}
	var files []wire.File
	if len(places) > 0 {
		if asked, files, err = e.locateSubject(ctx, r, asked.Repo, filter, places); err != nil {
			return nil, err
		}
	}
	s, err := e.newSubject(r, asked.Repo, filter)
	if err != nil {
		return nil, err
	}
	if asked.Symbol != "" {
		s.targets, err = s.index.Subject(ctx, asked.Symbol, r.Selected, allOverloads)
		return s, err
	}
	return s, s.resolvePlace(ctx, asked, files, allOverloads)
}

// newSubject selects the repos that a filter and a repo's name, which may be empty, leave. It has no targets yet.
func (e *Engine) newSubject(r *pinned.Request, repo, filter string) (_ *subject, err error) {
	if repo != "" {
		if err := r.SelectRepo(repo); err != nil {
			return nil, err
		}
	}
	s := &subject{}
	if s.filter, s.question, err = r.ParseFilter(filter); err != nil {
		return nil, err
	}
	s.resolver = e.newResolver(r)
	return s, nil
}

// parseSubject checks a subject. It returns the places that it gives, in its parts or as a tool printed them, if any.
func parseSubject(s api.Subject) (api.Subject, []pasted.Place, error) {
	s.Symbol = strings.TrimSpace(s.Symbol)
	switch {
	case len(s.Symbol)+len(s.Path) > maxSubjectBytes:
		return s, nil, api.Errorf(api.OverLimit, "the subject is over the limit of %d bytes", maxSubjectBytes)
	case s.Symbol != "" && (s.Path != "" || s.Line != 0 || s.Column != 0):
		return s, nil, api.Errorf(api.BadRequest, "give a symbol or a path and a line, not both")
	case s.Symbol == "" && s.Path == "":
		return s, nil, api.Errorf(api.BadRequest, "give a symbol, such as MVT::v32i1, or a path and a line")
	}
	var places []pasted.Place
	switch {
	case s.Symbol == "":
		places = []pasted.Place{{Kind: pasted.Plain, Path: s.Path, Line: s.Line, Column: s.Column}}
	case !flagWithValue.MatchString(s.Symbol): // A flag's value may be a place, as in -code-completion-at=a.c:1:2.
		places = pasted.Places(s.Symbol)
	}
	if len(places) == 0 && !isName(s.Symbol) && !isSpelling(s.Symbol) {
		return s, nil, api.Errorf(api.BadRequest,
			"%q is neither a name, such as MVT::v32i1, nor a place, such as Value.h:120:7", s.Symbol)
	}
	if len(places) == 1 && places[0].Function == "" && (places[0].Line < 1 || places[0].Column < 0) {
		return s, nil, api.Errorf(api.BadRequest, "a place needs a line, and lines and columns count from 1")
	}
	if slices.ContainsFunc(places, func(p pasted.Place) bool { return max(p.Line, p.Column) >= math.MaxInt32 }) {
		return s, nil, api.Errorf(api.BadRequest, "no file has so many lines or columns")
	}
	return s, places, nil
}

// isName allows spaces only where C++ has them: in a conversion's name, and in arguments that were pasted with a name.
func isName(text string) bool {
	name, _ := cxx.SplitName(text)
	_, last := symbol.Split(name)
	return last != "" && !strings.ContainsAny(text, "\n\x00") &&
		(!strings.Contains(name, " ") || strings.Contains(name, "operator "))
}

func isSpelling(text string) bool {
	_, isAmbiguous := spelling.Parse(text)
	return !isAmbiguous && !strings.Contains(text, "\x00")
}

// names returns the bare names of the targets.
func (s *subject) names() (names []string) {
	for _, target := range s.targets {
		for _, name := range target.Names() {
			if !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}

// listMatches lists the targets' symbols whose files pass some filters, the best of each target first.
func (s *subject) listMatches(filters query.And) *symbolList {
	list := &symbolList{}
	ranks := 0
	for _, target := range s.targets {
		ranks = max(ranks, len(target.Matches))
	}
	for rank := range ranks {
		for _, target := range s.targets {
			if rank < len(target.Matches) {
				if m, passes := s.filterMatch(target.Matches[rank], filters); passes {
					list.add(&m, 0, "")
				}
			}
		}
	}
	return list
}

// filterMatch narrows a match to the repos where its file passes some filters, and says whether any are left.
func (s *subject) filterMatch(m solve.Match, filters query.And) (solve.Match, bool) {
	m.Repos = s.ReposPassing(&m.File.SourceFile, m.Repos, filters)
	return m, !m.Repos.IsEmpty()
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
