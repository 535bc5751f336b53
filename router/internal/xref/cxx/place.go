package cxx

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/lang/cxx/sema"
	"github.com/tine-search/tine/internal/lang/cxx/token"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/router/internal/xref/solve"
)

// A Meaning is what the name at a place means in some repos.
type Meaning struct {
	// Name is unqualified. Qualifier is where it was sought, if no declaration was found there.
	Name, Qualifier string
	Repos           *roaring.Bitmap
	// Matches are the declarations of what it means, or may mean.
	Matches []solve.Match
}

// maxLineNames bounds the names of a line that are considered when no column is given.
const maxLineNames = 64

// At returns the meanings of the name at a column. Without a column, it picks what the line declares, or else the first
// thing that it calls or names. Repos in which there is no name get none.
func (r *Resolver) At(ctx context.Context, f *solve.File, line, column int) (meanings []Meaning, _ error) {
	analyses, err := r.analyze(ctx, &task{file: f, repos: f.Repos, offsets: func(source *sema.Source) []int32 {
		return namesAt(source, line, column)
	}})
	for _, a := range analyses {
		use := pickUse(a.uses)
		if column > 0 && len(a.uses) > 0 {
			use = &a.uses[0]
		}
		if use == nil || isAssembly(f.Path) && !isMacroUse(use) {
			continue
		}
		meaning, err := r.meaningOf(ctx, a, f, use)
		if err != nil {
			return nil, err
		}
		meanings = append(meanings, meaning)
	}
	return meanings, err
}

func isMacroUse(use *sema.Use) bool {
	return len(use.Entities) > 0 && use.Entities[0].Kind == symbol.Macro && !use.Entities[0].IsFallback
}

func namesAt(source *sema.Source, line, column int) []int32 {
	const maxNameBytes = 1 << 10
	start, end := source.Line(line)
	if column == 0 {
		offsets := source.Names(start, min(end, start+maxLineNames*maxNameBytes))
		return offsets[:min(len(offsets), maxLineNames)]
	}
	if column > int(end-start)+1 {
		return nil
	}
	cursor := start + int32(column-1)
	if strings.HasPrefix(source.Text[cursor:], "~") {
		cursor++
	}
	offsets := source.Names(max(start, cursor-maxNameBytes), min(end, cursor+maxNameBytes))
	for _, offset := range slices.Backward(offsets) {
		// An editor's cursor may stand after the word that was typed.
		nameEnd := token.WordEnd(source.Text, int(offset))
		if source.Text[offset:nameEnd] == "operator" {
			nameEnd += max(strings.IndexByte(source.Text[nameEnd:end], '('), 0)
		}
		if offset <= cursor && int(cursor) <= nameEnd {
			return []int32{offset}
		}
	}
	return nil
}

func pickUse(uses []sema.Use) *sema.Use {
	isLocal := func(u *sema.Use) bool {
		return len(u.Entities) > 0 && u.Entities[0].IsLocal && u.Entities[0].Kind != symbol.Class
	}
	for _, isWanted := range []func(*sema.Use) bool{
		func(u *sema.Use) bool { return u.IsDeclaration() && !isLocal(u) },
		func(u *sema.Use) bool { return u.Access == sema.Call && !isLocal(u) },
		func(u *sema.Use) bool { return !isLocal(u) && !u.IsQualifier },
		func(*sema.Use) bool { return true },
	} {
		for i := range uses {
			if isWanted(&uses[i]) {
				return &uses[i]
			}
		}
	}
	return nil
}

func (r *Resolver) meaningOf(ctx context.Context, a *analysis, f *solve.File, use *sema.Use) (m Meaning, err error) {
	m = Meaning{Name: use.Name, Repos: a.repos}
	if len(use.Entities) == 0 {
		m.Qualifier = use.Qualifier
		m.Matches, err = r.guess(ctx, f, use, a.repos)
		return m, err
	}
	first := use.Entities[0]
	m.Name = first.OwnName
	if first.IsFallback {
		m.Qualifier, _ = symbol.Split(first.Name)
		m.Matches, err = r.implementations(ctx, f, first, a.repos)
		return m, err
	}
	for i, e := range use.Entities {
		matches := a.matches(e, use.Confidence)
		if i == 0 {
			if matches, err = r.withDefinitions(ctx, a, e, use.Confidence); err != nil {
				return m, err
			}
		}
		for _, match := range matches {
			match.Rank += i * ranksPerEntity
			m.Matches = append(m.Matches, match)
		}
	}
	if use.Confidence == sema.Configuration {
		rivals, err := r.inOtherArms(ctx, m.Matches, use.Confidence)
		return m.with(rivals), err
	}
	return m, nil
}

func (m Meaning) with(matches []solve.Match) Meaning {
	m.Matches = append(m.Matches, matches...)
	return m
}

// inOtherArms returns the other symbols of the same name in the file of the first match.
func (r *Resolver) inOtherArms(
	ctx context.Context, matches []solve.Match, reason sema.Confidence,
) (rivals []solve.Match, _ error) {
	if len(matches) == 0 {
		return nil, nil
	}
	first := matches[0]
	outline, err := r.index.Outline(ctx, first.File)
	if err != nil {
		return nil, err
	}
	for _, s := range outline.Candidates(first.Name) {
		isListed := slices.ContainsFunc(matches, func(m solve.Match) bool {
			return m.Line == s.Line && m.File.Path == first.File.Path
		})
		if !isListed && s.Flags&symbol.Hint == 0 && s.Scope == first.Scope {
			rival := first
			rival.Symbol = &s
			rival.Kind = s.Kind
			rival.Role = s.Role
			rival.Signature = ""
			rival.Reason = reason.String()
			rival.Rank = maxRank
			rivals = append(rivals, rival)
		}
	}
	return rivals, nil
}

// Overloads widens the matches of a function to all the functions of its name and scope.
func (r *Resolver) Overloads(ctx context.Context, matches []solve.Match) ([]solve.Match, error) {
	first := matches[0]
	all, err := r.Named(ctx, first.Name, cmp.Or(first.Scope, "::"), reposOf(matches))
	all = slices.DeleteFunc(all, func(m solve.Match) bool {
		isOwn := slices.ContainsFunc(matches, func(own solve.Match) bool { return own.Location() == m.Location() })
		return isOwn || m.Entity.Name != first.Entity.Name || m.Entity.Path != first.Entity.Path
	})
	for i := range all {
		all[i].Resolved = first.Resolved
		all[i].Reason = first.Reason
		all[i].Rank = maxRank
	}
	for _, m := range matches {
		all = append(all, byName(m))
	}
	return all, err
}
