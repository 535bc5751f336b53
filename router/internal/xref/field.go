package xref

import (
	"context"
	"path"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/router/internal/xref/solve"
	"github.com/tine-search/tine/router/internal/xref/tablegen"
)

// TableGen answers the questions that only TableGen has, such as the values of a record's fields.
func (r *Resolver) TableGen() *tablegen.Resolver { return r.tablegen }

// addInheritedFields adds the TableGen field that a qualified name means, in the repos where it is not C++.
func (t *Target) addInheritedFields(ctx context.Context) error {
	repos := t.Repos.Clone()
	for i := range t.Matches {
		if m := &t.Matches[i]; m.File.Syntax == symbol.CFamily {
			repos = roaring.AndNot(repos, m.Repos)
		}
	}
	if repos.IsEmpty() {
		return nil
	}
	matches, err := t.resolver.tablegen.Field(ctx, t.Qualifier, t.Name, repos)
	for _, m := range matches {
		t.merge(m)
	}
	return err
}

// isScopeBeside reports whether a qualifier ends in a namespace that C++ opens in the directory of a record,
// as clang does with diag. That is all that ties a record with no namespace of its own to a qualifier.
func isScopeBeside(v *solve.View, qualifier string, record tablegen.Referent) bool {
	_, innermost := symbol.Split(qualifier)
	return slices.ContainsFunc(v.Lookup(wire.Lookup{Name: innermost, Syntax: symbol.CFamily}), func(d solve.Def) bool {
		return d.Kind == symbol.Namespace && path.Dir(d.File.Path) == path.Dir(record.File.Path) && v.Within(d.File.Repos)
	})
}
