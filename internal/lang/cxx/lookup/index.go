// Package lookup finds the declarations that a name refers to, in the order that the standard gives: block scopes,
// classes and their bases, namespaces with their using-directives, and the namespaces of a call's arguments.
package lookup

import (
	"math/bits"
	"slices"

	"github.com/tine-search/tine/internal/lang/cxx/ast"
	"github.com/tine-search/tine/internal/lang/cxx/token"
	"github.com/tine-search/tine/internal/lang/cxx/types"
)

// An Index has the declarations at namespace scope of one parse of a file. It is shared between translation units.
type Index struct {
	// entries are in the order of the text. A namespace comes before its members.
	entries    []entry
	named      map[uint64][]int32
	directives []int32
	filter     filter
}

// A filter is a Bloom filter of the names of an index, since most files lack most names.
// A name's two bits are in one word, and the number of words is a power of two.
type filter []uint64

func (f filter) bits(hash uint64) (word *uint64, mask uint64) {
	return &f[hash>>12&uint64(len(f)-1)], 1<<(hash%64) | 1<<(hash>>6%64)
}

func (f filter) mayHave(hash uint64) bool {
	if len(f) == 0 {
		return false
	}
	word, mask := f.bits(hash)
	return *word&mask == mask
}

type entry struct {
	decl                     *ast.Decl
	namespace, fullNamespace string
	// offset is the last one in the file itself, up to the declaration.
	offset     int32
	isInternal bool
	// isHoisted marks what is declared inside another entry: an enumerator, or in C a nested tag.
	isHoisted bool
}

// NewIndex indexes the declarations of a file. With hoistTags, as in C, a tag inside a struct belongs to the file.
func NewIndex(file *token.File, decls []*ast.Decl, hoistTags bool) *Index {
	b := indexBuilder{Index: &Index{named: map[uint64][]int32{}}, file: file, hoistTags: hoistTags}
	b.entries = make([]entry, 0, countEntries(decls))
	b.addAll(decls, entry{})
	const bitsPerName = 16
	b.filter = make(filter, 1<<bits.Len(uint(len(b.named)*bitsPerName/64)))
	for hash := range b.named {
		word, mask := b.filter.bits(hash)
		*word |= mask
	}
	return b.Index
}

// countEntries leaves out those that classes hoist, which are few.
func countEntries(decls []*ast.Decl) int {
	count := len(decls)
	for _, d := range decls {
		if d.Kind == ast.Namespace || d.Kind == ast.Enum && !d.Is(ast.Scoped) {
			count += countEntries(d.Members)
		}
	}
	return count
}

type indexBuilder struct {
	*Index
	file      *token.File
	hoistTags bool
	offset    int32
	// inline has the full names of the inline namespaces so far.
	inline []string
}

// open returns the namespace of a definition's members. An inline one stays so when it is reopened without the word.
func (b *indexBuilder) open(context entry, d *ast.Decl) string {
	if slices.Contains(b.inline, context.fullNamespace) && d.Ident() != nil {
		return context.namespace
	}
	const maxInline = 64
	if d.Is(ast.Inline) && d.Ident() != nil && len(b.inline) < maxInline {
		b.inline = append(b.inline, context.fullNamespace)
	}
	return InnerNamespace(context.namespace, d)
}

func (b *indexBuilder) addAll(decls []*ast.Decl, context entry) {
	for _, d := range decls {
		b.add(d, context)
	}
}

func (b *indexBuilder) add(d *ast.Decl, context entry) {
	if name := d.Ident(); name != nil && name.File == b.file {
		b.offset = max(b.offset, name.Offset)
	}
	context.decl = d
	context.offset = b.offset
	at := int32(len(b.entries))
	b.entries = append(b.entries, context)
	if d.Kind == ast.UsingDirective {
		b.directives = append(b.directives, at)
	} else if name := d.Text(); name != "" {
		b.named[token.Hash(name)] = append(b.named[token.Hash(name)], at)
	}
	switch {
	case d.Kind == ast.Namespace:
		if d.Ident() != nil {
			context.fullNamespace = types.Join(context.fullNamespace, d.Text())
		}
		context.namespace = b.open(context, d)
		context.isInternal = context.isInternal || d.Ident() == nil
		b.addAll(d.Members, context)
	case d.Kind == ast.Enum && !d.Is(ast.Scoped):
		context.isHoisted = true
		b.addAll(d.Members, context)
	case d.Kind == ast.Class && d.Body != nil && d.Body.Parsed != nil:
		context.isHoisted = true
		for _, member := range d.Body.Parsed.Decls {
			if member.IsType() && b.hoistTags || !b.hoistTags && d.Is(ast.Anonymous) {
				b.add(member, context)
			}
		}
	}
}

// InnerNamespace returns the name of the namespace that a definition opens.
// The members of an anonymous or inline one count as those of the namespace around it.
func InnerNamespace(outer string, d *ast.Decl) string {
	if d.Ident() == nil || d.Is(ast.Inline) {
		return outer
	}
	return types.Join(outer, d.Text())
}
