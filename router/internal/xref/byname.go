package xref

import (
	"context"
	"slices"

	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/lang/cxx/cuse"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/router/internal/xref/solve"
)

// namedOutsideCxx returns the symbols with the target's name and qualifier, in all languages but C and C++.
func (r *Resolver) namedOutsideCxx(ctx context.Context, t *Target) ([]solve.Match, error) {
	found, err := r.Lookup(ctx, wire.Lookup{Name: t.Name})
	if err != nil {
		return nil, err
	}
	var defs []solve.Def
	for _, d := range found[0] {
		// A template argument or a loop variable is found only by its qualified name.
		isHidden := t.NameOnly && d.Flags&symbol.Bound != 0
		if d.File.Syntax != symbol.CFamily && !isHidden && hasQualifier(d, t.Qualifier) {
			defs = append(defs, d)
		}
	}
	return r.MatchEach(ctx, defs, t.Repos, func(v *solve.View, d solve.Def) (solve.Match, bool) {
		m, exists := solve.FileLocalMatch(v, d)
		m.Resolved = hasResolver(d.File.Syntax)
		return m, exists
	})
}

func hasQualifier(d solve.Def, qualifier string) bool {
	if symbol.EndsWith(d.Scope, qualifier) {
		return true
	}
	// An enumerator's Type is its enum, which the scope leaves out.
	return d.Kind == symbol.Enumerator && qualifier != "::" && symbol.EndsWith(symbol.Join(d.Scope, d.Type), qualifier)
}

// addByName adds the symbols with a use's name, nearest file first. It prefers those in the language of the use.
func (t *Target) addByName(ctx context.Context, file *solve.File, use *cuse.Use) error {
	r := t.resolver
	found, err := r.Lookup(ctx, wire.Lookup{Name: t.Name})
	if err != nil {
		return err
	}
	defs := slices.Clone(found[0])
	syntax := file.Syntax
	if syntax == symbol.TableGen {
		syntax = symbol.CFamily // The use is in a code block.
	}
	inLanguage := func(d solve.Def) bool { return d.File.Syntax == syntax && d.File.Repos.Intersects(t.Repos) }
	if slices.ContainsFunc(defs, inLanguage) {
		defs = slices.DeleteFunc(defs, func(d solve.Def) bool { return !inLanguage(d) })
	} else {
		t.NameOnly = true
	}
	t.Matches, err = r.MatchEach(ctx, defs, t.Repos, func(v *solve.View, d solve.Def) (solve.Match, bool) {
		m, exists := r.match(v, d)
		m.Resolved = d.Location() == file.At(use.Line, use.Column)
		m.Rank = -commonComponents(file.Path, d.File.Path)
		if m.Resolved {
			m.Rank--
		}
		return m, exists
	})
	return err
}

// commonComponents counts the leading components that two paths share, the base name included.
func commonComponents(a, b string) int {
	a += "/"
	b += "/"
	count := 0
	for i := 0; i < min(len(a), len(b)) && a[i] == b[i]; i++ {
		if a[i] == '/' {
			count++
		}
	}
	return count
}

// classifyByName accepts a word in a language that defines the target, or a word after the target's qualifier.
func (t *Target) classifyByName(v *solve.View, file *solve.File, use *cuse.Use) solve.Classification {
	for _, d := range v.InFile(file, use.Name) {
		if use.Form == cuse.Declared && d.Line == use.Line && d.Column == use.Column {
			m, _ := solve.FileLocalMatch(v, d)
			return solve.Classification{
				Refers: t.HasEntity(v, m.Entity), Resolved: true, Role: d.Role, Kind: d.Kind, Entity: m.Entity,
			}
		}
	}
	if t.NameOnly || file.Syntax != symbol.TableGen && t.HasSyntax(v, file.Syntax) {
		return solve.Classification{Refers: true}
	}
	if len(use.Path) == 0 {
		return solve.Classification{}
	}
	written := use.Path[0].Text
	qualifier, _ := symbol.Split(written)
	if qualifier == "" {
		return solve.Classification{Refers: file.Syntax == symbol.TableGen && t.visibleInCodeBlock(v, file)}
	}
	for i := range t.Matches {
		m := &t.Matches[i]
		if symbol.EndsWith(m.Entity.Name, written) && v.Within(m.Repos) {
			return solve.Classification{Refers: true, Entity: m.Entity}
		}
	}
	own, _ := t.cxxQualifier(v)
	return solve.Classification{Refers: symbol.EndsWith(own, qualifier)}
}
