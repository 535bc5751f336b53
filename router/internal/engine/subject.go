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
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/internal/query"
	"github.com/tine-search/tine/internal/storage/catalog"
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

// placePattern is PATH:LINE[:COLUMN], with the colon that a compiler prints after it. The path may start with REPO:.
var placePattern = regexp.MustCompile(`^(.*?[^:]):(\d+)(?::(\d+))?:?$`)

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
	if asked, err = parseSubject(r, asked); err != nil {
		return nil, err
	}
	s, err := e.newSubject(r, asked.Repo, filter)
	if err != nil {
		return nil, err
	}
	if asked.Symbol != "" {
		s.targets, err = s.index.Subject(ctx, asked.Symbol, r.Selected, allOverloads)
		return s, err
	}
	return s, s.resolvePlace(ctx, asked, allOverloads)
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

// parseSubject checks a subject, and turns a place that is written as a symbol into its parts.
func parseSubject(r *pinned.Request, s api.Subject) (api.Subject, error) {
	s.Symbol = strings.TrimSpace(s.Symbol)
	switch {
	case len(s.Symbol)+len(s.Path) > maxSubjectBytes:
		return s, api.Errorf(api.OverLimit, "the subject is over the limit of %d bytes", maxSubjectBytes)
	case s.Symbol != "" && (s.Path != "" || s.Line != 0 || s.Column != 0):
		return s, api.Errorf(api.BadRequest, "give a symbol or a path and a line, not both")
	case s.Symbol == "" && s.Path == "":
		return s, api.Errorf(api.BadRequest, "give a symbol, such as MVT::v32i1, or a path and a line")
	}
	// A flag's value may end like a place, as in -code-completion-at=a.c:1:2.
	if parts := placePattern.FindStringSubmatch(s.Symbol); parts != nil && !flagWithValue.MatchString(s.Symbol) {
		if err := parsePlace(r, &s, parts[1], parts[2], parts[3]); err != nil {
			return s, err
		}
	}
	if s.Symbol == "" && (s.Line < 1 || s.Column < 0) {
		return s, api.Errorf(api.BadRequest, "a place needs a line, and lines and columns count from 1")
	}
	if s.Symbol != "" && !isName(s.Symbol) && !isSpelling(s.Symbol) {
		return s, api.Errorf(api.BadRequest,
			"%q is neither a name, such as MVT::v32i1, nor a place, such as Value.h:120:7", s.Symbol)
	}
	return s, nil
}

// parsePlace replaces a subject's symbol with the parts that placePattern found in it.
func parsePlace(r *pinned.Request, s *api.Subject, path, line, column string) error {
	var lineErr, columnErr error
	s.Line, lineErr = strconv.Atoi(line)
	s.Column, columnErr = strconv.Atoi(cmp.Or(column, "0"))
	if lineErr != nil || columnErr != nil {
		return api.Errorf(api.BadRequest, "no file has such a line or column as %q", s.Symbol)
	}
	s.Symbol = ""
	s.Path = path
	// A path may have a colon too, so only the name of a known repo counts as a prefix.
	repo, rest, found := strings.Cut(path, ":")
	if !found || !slices.ContainsFunc(r.Visible, func(known catalog.Repo) bool { return known.Name == repo }) {
		return nil
	}
	if s.Repo != "" && s.Repo != repo {
		return api.Errorf(api.BadRequest, "the place is in repo %s, but the repo asked for is %s", repo, s.Repo)
	}
	s.Repo = repo
	s.Path = rest
	return nil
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
