package tablegen

import (
	"context"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/lang/profile"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/internal/lang/tablegen/eval"
	"github.com/tine-search/tine/internal/lang/tablegen/syntax"
	"github.com/tine-search/tine/internal/lang/tablegen/tdscan"
	"github.com/tine-search/tine/internal/lang/tablegen/value"
	"github.com/tine-search/tine/router/internal/xref/solve"
)

// Field resolves Owner::Name, where the owner is a record or a class that inherits the field.
// It returns the let that gives the value, if one does, and then the declaration.
// A record may be qualified in turn by its namespace in C++, as in X86::ADD32rr::Size.
func (r *Resolver) Field(ctx context.Context, qualifier, name string, repos *roaring.Bitmap) ([]solve.Match, error) {
	found, err := r.index.Lookup(ctx, inTableGen(name))
	if err != nil || !slices.ContainsFunc(found[0], func(d solve.Def) bool { return d.Kind == symbol.Field }) {
		return nil, err
	}
	namespace, owner := symbol.Split(qualifier)
	// The outline of a file whose owner declares the field has told all there is.
	unlessDeclared := func(file *solve.File) *roaring.Bitmap {
		if namespace == "" && slices.ContainsFunc(found[0], func(d solve.Def) bool {
			return d.File.FileID == file.FileID && d.Kind == symbol.Field && d.Scope == owner
		}) {
			return roaring.New()
		}
		return file.Repos
	}
	results, err := Evaluate(ctx, r, owner, repos, unlessDeclared, func(record *eval.Record) []syntax.Pos {
		if namespace != "" {
			if own, _ := value.Text(record.Get(profile.NamespaceField)); own == "" || !symbol.EndsWith(namespace, own) {
				return nil
			}
		}
		return record.FieldPlaces(name)
	})
	var matches []solve.Match
	rank := 0
	for i, result := range results {
		if i > 0 && result.Program.Root != results[i-1].Program.Root {
			rank += 2
		}
		for j, pos := range result.Value {
			m := fieldMatch(result.Program.File(pos.Path()), pos, owner)
			m.Rank = rank + j
			matches = append(matches, m)
		}
	}
	return matches, err
}

// fieldMatch makes a match of a declaration or an assignment. A `let ... in` is named as a part of the owner.
func fieldMatch(file *solve.File, pos syntax.Pos, owner string) solve.Match {
	statement := pos.Source.At(pos.Offset)
	field := *statement
	field.Kind = syntax.Field
	s, _ := tdscan.SymbolOf(pos.Source.File, &field)
	if statement.Outer.Kind == syntax.Let {
		s.Scope = owner
	}
	return solve.Match{
		Def: solve.Def{Symbol: &s, File: file}, Kind: s.Kind, Role: s.Role, Repos: file.Repos, Resolved: true,
		Entity: solve.Entity{
			Name: s.QualifiedName(), Path: file.Path, Syntax: symbol.TableGen, Category: solve.CategoryOf(s.Kind),
		},
	}
}
