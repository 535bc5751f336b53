package engine

import (
	"context"
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/internal/query"
	"github.com/tine-search/tine/router/internal/xref/solve"
)

const (
	// mostHomes bounds the files that are put first because they define the subject.
	mostHomes = 24
	// tiersPerCircle is more than the shards have. A key's tier also says which circle its file is in.
	tiersPerCircle = 32
	// fewestEntries are asked for at a time, since many may turn out to be about something else.
	fewestEntries = 64
	// pathBudget is the share of a query's limit that a list of paths may take.
	pathBudget = 4 << 10
)

// homes returns the files that define the subject, or declare it if it is no type, unless they are many.
func (s *subject) homes() (paths []string) {
	for _, target := range s.targets {
		for i := range target.Matches {
			m := &target.Matches[i]
			if (m.Role == symbol.Definition || m.Entity.Category != symbol.Class) && !slices.Contains(paths, m.File.Path) {
				if paths = append(paths, m.File.Path); len(paths) > mostHomes || target.NameOnly {
					return nil
				}
			}
		}
	}
	return paths
}

// anyPath returns a filter for some paths, or nothing if that would be too long.
func anyPath(paths []string, others ...string) string {
	for _, file := range paths {
		others = append(others, query.ExactPath(file))
	}
	if filter := strings.Join(others, " OR "); len(filter) < pathBudget && filter != "" {
		return " (" + filter + ")"
	}
	return ""
}

// withoutListings leaves out the IR and assembly of tests, which are most of a compiler's text and never name a symbol of its source.
const withoutListings = " -lang:LLVM -lang:MIR -lang:MLIR -lang:Assembly"

// confinement returns a filter for the only files that can use the subject, or nothing.
func (s *subject) confinement() string {
	for _, target := range s.targets {
		isForeign := func(m solve.Match) bool { return m.File.Syntax != symbol.CFamily && m.File.Syntax != symbol.TableGen }
		if target.NameOnly || slices.ContainsFunc(target.Matches, isForeign) {
			return ""
		}
	}
	var paths []string
	for _, target := range s.targets {
		confined := target.PrivateTo()
		if confined == nil {
			return withoutListings
		}
		paths = append(paths, confined...)
	}
	return anyPath(paths, "path:*.inc", "path:*.def")
}

// circles returns filters that part all files, the nearest to the subject first: its homes, the folders named as the first
// of those is (so lib/IR for include/IR), the rest of its top folder, and all else. The shards rank only by the bare name,
// and a common one has thousands of uses that are some other symbol's, most of them far away.
func (s *subject) circles(homes []string) []string {
	everywhere := s.confinement()
	if len(homes) == 0 {
		return []string{everywhere}
	}
	top, _, isNested := strings.Cut(path.Dir(homes[0]), "/")
	if !isNested || everywhere != withoutListings {
		return []string{anyPath(homes), everywhere}
	}
	project := "path:" + query.Quote(top+"/**") + " -is:test -is:generated"
	folder := "path:" + query.Quote("/"+path.Base(path.Dir(homes[0]))+"/")
	return []string{
		anyPath(homes),
		everywhere + " " + project + " " + folder,
		everywhere + " " + project + " -" + folder,
		everywhere + " NOT (" + project + ")",
	}
}

// occurrences yields the entries for the subject's bare name, with all their lines, circle by circle.
func (s *subject) occurrences(ctx context.Context, w sweep) iter.Seq2[*wire.Entry, error] {
	return func(yield func(*wire.Entry, error) bool) {
		var terms []string
		for _, name := range s.names() {
			terms = append(terms, "ref:"+query.Quote(name))
		}
		if len(terms) == 0 {
			return
		}
		text := terms[0]
		if len(terms) > 1 {
			text = "(" + strings.Join(terms, " OR ") + ")"
		}
		homes := s.homes()
		if w.request.ByPath || anyPath(homes) == "" {
			homes = nil
		}
		for i, circle := range s.circles(homes) {
			request := w.request
			tier := uint8(i * tiersPerCircle)
			request.Lines, request.Files, request.After = 0, max(request.Files, fewestEntries), nil
			if after := w.request.After; after != nil && after.Key.Tier >= tier+tiersPerCircle {
				continue
			} else if after != nil && after.Key.Tier >= tier {
				// The cursor's file may have more findings, for other repos.
				request.After = &wire.Position{Key: after.Key}
				request.After.Key.Tier = after.Key.Tier - tier
				request.After.Key.Repo = ""
			}
			var err error
			if _, request.Question, err = s.ParseQuery(query.Input{Text: text + circle, Filter: w.filter}); err != nil {
				yield(nil, err)
				return
			}
			for entry, err := range mergeEntries(ctx, s.Request, request, false) {
				if err != nil {
					yield(nil, err)
					return
				}
				if entry.Key.Tier += tier; (i == 0 || !slices.Contains(homes, entry.Key.Path)) && !yield(entry, nil) {
					return
				}
			}
		}
	}
}
