package sema

import (
	"slices"

	"github.com/tine-search/tine/internal/lang/cxx/ast"
	"github.com/tine-search/tine/internal/lang/cxx/preprocess"
	"github.com/tine-search/tine/internal/lang/cxx/token"
)

// A Gap is an #include of a header that the repo lacks, most often one that the build generates.
type Gap struct {
	// Pos is that of the directive.
	token.Pos
	Header string
	// InEnum says that it can only declare enumerators.
	InEnum bool
}

// maxMissingHeaders bounds the directives whose place is looked into, each of which takes a pass over its file.
const maxMissingHeaders = 2000

func (u *unit) findGaps(env Environment) (gaps []Gap, isCut bool) {
	missing := 0
	for _, in := range u.preprocessed.Inclusions {
		for _, include := range in.File.Includes() {
			if in.Time(include.Offset) == 0 {
				continue
			}
			header, _ := env.Find(in.File, include)
			if header != nil && (!header.IsFallback || include.Angled) {
				continue
			}
			if missing++; missing > maxMissingHeaders {
				return gaps, true
			}
			pos := token.Pos{File: in.File.File, Offset: include.Offset}
			// A profile's sketch of a generated header declares nothing within a class.
			kind := u.declarationAround(in, pos)
			if kind == ast.Class || kind == ast.Enum || kind == ast.Namespace && header == nil {
				gaps = append(gaps, Gap{Pos: pos, Header: include.Name, InEnum: kind == ast.Enum})
			}
		}
	}
	return gaps, false
}

// declarationAround returns the kind of the innermost declaration around a position, outside functions.
func (u *unit) declarationAround(in *preprocess.Inclusion, pos token.Pos) ast.DeclKind {
	isAround := func(d *ast.Decl) bool {
		if d.Kind == ast.Variable && d.Ident() != nil {
			return d.Ident().File == pos.File && d.Start < pos.Offset && pos.Offset < d.End
		}
		return d.Kind != ast.Namespace && d.Body != nil && isInside(d.Body.Block, pos)
	}
	for s := range u.table.Declared(in.Root, isAround) {
		for depth := 0; s.Decl.Kind == ast.Class && depth < maxBlockDepth; depth++ {
			members := u.members(s).Decls
			inner := slices.IndexFunc(members, isAround)
			if inner < 0 {
				break
			}
			s.Decl = members[inner]
		}
		return s.Decl.Kind
	}
	return ast.Namespace
}

func isInside(block *token.Block, pos token.Pos) bool {
	return block.Open.File == pos.File && block.Open.Offset < pos.Offset && pos.Offset < block.Close.Offset
}
