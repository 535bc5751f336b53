package outline

import (
	"bytes"
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/lang/symbol"
)

// Candidates returns the symbols with exactly this unqualified name, hints included.
func (r *Reader) Candidates(name string) []symbol.Symbol {
	var symbols []symbol.Symbol
	hash := symbol.HashName(name)
	r.check(r.hashes, 0, len(r.hashes))
	for i := 0; ; i++ {
		skipped := bytes.IndexByte(r.hashes[i:], hash)
		if skipped < 0 {
			return symbols
		}
		i += skipped
		if string(r.nameOf(i)) == name {
			symbols = append(symbols, r.blockOf(i).symbolAt(i%blockSize, name))
		}
	}
}

// Named returns the symbols of a name, which may be qualified in part or in whole.
func (r *Reader) Named(name string) []symbol.Symbol {
	qualifier, bare := symbol.Split(name)
	if qualifier == "" && strings.HasPrefix(name, "::") {
		qualifier = "::"
	}
	return slices.DeleteFunc(r.Candidates(bare), func(s symbol.Symbol) bool {
		return s.Flags&symbol.Hint != 0 || !r.mayBeIn(&s, qualifier)
	})
}

// mayBeIn reports whether a qualifier can name a symbol's scope. It allows for what Scope leaves out:
// an unscoped enum, and the namespace of a class that was found through a using-directive.
func (r *Reader) mayBeIn(s *symbol.Symbol, qualifier string) bool {
	isUnscoped := s.Kind == symbol.Enumerator && s.Flags&symbol.Scoped == 0
	if symbol.EndsWith(s.Scope, qualifier) || isUnscoped && symbol.EndsWith(symbol.Join(s.Scope, s.Type), qualifier) {
		return true
	}
	if s.Qualifier == "" {
		return false
	}
	rest, found := strings.CutSuffix(qualifier, "::"+s.Qualifier)
	if !found {
		return false
	}
	usings := r.Usings()
	for _, using := range usings {
		if symbol.EndsWith(using.Namespace, rest) || symbol.EndsWith(symbol.Join(using.Scope, using.Namespace), rest) {
			return true
		}
		outer, nested := strings.CutSuffix(rest, "::"+using.Namespace)
		usesOuter := func(u symbol.Using) bool { return symbol.EndsWith(u.Namespace, outer) }
		if nested && slices.ContainsFunc(usings, usesOuter) {
			return true
		}
	}
	return false
}

// Deriving returns the symbols that have a base of this unqualified name, and the aliases of it.
func (r *Reader) Deriving(base string) []symbol.Symbol {
	var symbols []symbol.Symbol
	wanted := []byte(base)
	isBase := func(written string) bool { return symbol.BaseName(written) == base }
	for i := range r.hashes {
		record := r.record(i)
		written := record.bases
		if record.kind == symbol.Typedef {
			written = record.typeName
		}
		if record.flags&symbol.Hint == 0 && bytes.Contains(r.bytesOf(written), wanted) {
			s := r.symbolAt(i)
			if s.AliasedClass() == base || slices.ContainsFunc(s.Bases, isBase) {
				symbols = append(symbols, s)
			}
		}
	}
	return symbols
}

// ByParent groups the symbols of a TableGen file by each of their bases. It is Deriving for all names at once.
func (r *Reader) ByParent() map[string][]symbol.Symbol {
	children := map[string][]symbol.Symbol{}
	for i := range r.hashes {
		if len(r.bytesOf(r.record(i).bases)) == 0 {
			continue
		}
		s := r.symbolAt(i)
		for _, base := range s.Bases {
			children[base] = append(children[base], s)
		}
	}
	return children
}

// Includers returns the hints that say in which scopes the file includes others.
func (r *Reader) Includers() []symbol.Symbol {
	var hints []symbol.Symbol
	for i := range r.hashes {
		if r.record(i).flags&symbol.Hint != 0 && bytes.HasPrefix(r.nameOf(i), []byte("#")) {
			hints = append(hints, r.symbolAt(i))
		}
	}
	return hints
}
