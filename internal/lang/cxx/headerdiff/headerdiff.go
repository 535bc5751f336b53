// Package headerdiff finds the declarations in which two versions of a header, or of a source file, differ.
//
// Forks change a few lines of a few headers, and most answers do not rest on those lines. The comparison reads tokens
// alone, without macros, so it holds for every translation unit. Where it cannot tell, it says that more has changed.
package headerdiff

import (
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/lang/cxx/preprocess"
	"github.com/tine-search/tine/internal/lang/cxx/token"
)

const (
	// maxBytes is the size of the largest header that is split into declarations.
	maxBytes = 1 << 20
	// maxEdits and maxWords bound a Diff. One with more would hardly leave any answer alone.
	maxEdits = 64
	maxWords = 2000
)

// A Diff is the difference between two versions. The zero Diff says that only comments and white space differ.
type Diff struct {
	// IsStructural says that it may bear on any answer. It then has no edits.
	IsStructural bool
	Edits        []Edit
}

// NoBlock is the Block of an edit at namespace scope.
const NoBlock = -1

// An Edit is a declaration, or the body of a function, that only one version has.
type Edit struct {
	// Block is the offset, in the first version, of the brace that opens the class or function around it.
	Block int32
	// Start and End span a declaration of the first version. Otherwise they are zero.
	Start, End int32
	// Heads are the words before that brace and those around it. A macro among them may make them open anything.
	Heads []string
	// AffectsAll says that the edit matters to whatever reads the block.
	// So it does if any of Words is a macro. Otherwise it matters only to lookups of the Declared names.
	AffectsAll      bool
	Words, Declared []string
}

// Touches says whether a declaration that the second version lacks holds any of some ascending offsets of the first.
func (d *Diff) Touches(offsets []int32) bool {
	return slices.ContainsFunc(d.Edits, func(e Edit) bool {
		i, _ := slices.BinarySearch(offsets, e.Start)
		return i < len(offsets) && offsets[i] < e.End
	})
}

// Size estimates the bytes that a diff takes.
func (d *Diff) Size() int {
	const editBytes, wordBytes = 128, 32
	size := editBytes
	for i := range d.Edits {
		size += editBytes + wordBytes*(len(d.Edits[i].Heads)+len(d.Edits[i].Words)+len(d.Edits[i].Declared))
	}
	return size
}

// Compare returns how b differs from a. An #include of a header for which isIgnored is true does not count.
func Compare(a, b *preprocess.File, isIgnored func(header string) bool) *Diff {
	structural := &Diff{IsStructural: true}
	ofA := directivesOf(a, isIgnored)
	ofB := directivesOf(b, isIgnored)
	switch {
	case !slices.Equal(ofA.texts, ofB.texts):
		return structural
	case a.Directives() == b.Directives() && haveSameTokens(a, b):
		return &Diff{}
	case max(len(a.Text), len(b.Text)) > maxBytes || a.NeedsCxx() != b.NeedsCxx():
		return structural
	}
	first := split(a, ofA.before)
	second := split(b, ofB.before)
	if first == nil || second == nil {
		return structural
	}
	edits := first.editsOf(first.without(second), second.without(first))
	diff := &Diff{Edits: edits}
	const bytesPerWord = 32
	affectsAll := func(e Edit) bool { return e.Block == NoBlock && e.AffectsAll }
	if len(edits) > maxEdits || diff.Size() > bytesPerWord*maxWords || slices.ContainsFunc(edits, affectsAll) {
		return structural
	}
	return diff
}

// directives are those of a file that count.
type directives struct {
	texts []string
	// before has how many of them there are among the first n of all directives.
	before []int
}

func directivesOf(f *preprocess.File, isIgnored func(header string) bool) directives {
	d := directives{before: []int{0}}
	for text, header := range f.DirectiveTexts {
		if header == "" || !isIgnored(header) {
			d.texts = append(d.texts, text)
		}
		d.before = append(d.before, len(d.texts))
	}
	return d
}

// haveSameTokens reads only the part from the first byte that differs to the last.
func haveSameTokens(a, b *preprocess.File) bool {
	start := a.CodeBefore(int32(max(commonPrefix(a.Text, b.Text)-1, 0)))
	first := token.NewLexer(a.File, start, int32(len(a.Text)))
	second := token.NewLexer(b.File, start, int32(len(b.Text)))
	suffix := commonSuffix(a.Text, b.Text)
	for {
		x := first.Next()
		y := second.Next()
		if x.Text != y.Text {
			return false
		}
		if rest := len(a.Text) - int(x.Offset); x.Kind == token.EOF || rest <= suffix && rest == len(b.Text)-int(y.Offset) {
			return true
		}
	}
}

// stride is how many bytes commonPrefix and commonSuffix compare at a time. They may fall short by that many.
const stride = 64

func commonPrefix(a, b string) (length int) {
	for length+stride <= len(a) && strings.HasPrefix(b[length:], a[length:length+stride]) {
		length += stride
	}
	return length
}

func commonSuffix(a, b string) (length int) {
	for length+stride <= len(a) && strings.HasSuffix(b[:len(b)-length], a[len(a)-length-stride:len(a)-length]) {
		length += stride
	}
	return length
}

// without returns the pieces that another version has less often.
func (v *version) without(other *version) (pieces []*piece) {
	counts := make(map[uint64]int, len(other.pieces))
	for _, p := range other.pieces {
		counts[p.hash]++
	}
	for _, p := range v.pieces {
		if counts[p.hash]--; counts[p.hash] < 0 {
			pieces = append(pieces, p)
		}
	}
	return pieces
}

// editsOf places pieces of this version and of the other in this one's blocks. A piece in a block that this version
// lacks needs no edit, since the declaration that has the block is one.
func (v *version) editsOf(own, others []*piece) (edits []Edit) {
	for i, p := range slices.Concat(own, others) {
		if len(edits) > maxEdits {
			break
		}
		edit := p.describe()
		if i < len(own) && len(p.words) > 0 {
			edit.Start = p.words[0].offset
			edit.End = p.words[len(p.words)-1].offset + 1
		}
		if p.scope.brace == NoBlock {
			edits = append(edits, edit)
			continue
		}
		for _, block := range v.scopes[p.scope.hash] {
			edit.Block = block.brace
			edit.Heads = block.heads()
			edits = append(edits, edit)
		}
	}
	return edits
}
