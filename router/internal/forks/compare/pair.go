package compare

import (
	"bytes"
	"cmp"
	"path"
	"slices"

	"github.com/tine-search/tine/internal/linediff"
)

// A pair is a piece of the first variant and its counterpart in another. One of them may be nil.
type pair [2]*piece

// side returns one side of a pair's patch. A missing piece is an empty text at the other's path.
func (p pair) side(index int) *linediff.File {
	if p[index] == nil {
		return &linediff.File{Path: p[1-index].Raw()}
	}
	return &linediff.File{Path: p[index].Raw(), Text: p[index].text, Skipped: max(p[index].first-1, 0)}
}

// pairings say whether two pieces are versions of one definition, the surest first.
var pairings = []func(a, b *piece) bool{
	func(a, b *piece) bool { return a.Raw() == b.Raw() && bytes.Equal(a.text, b.text) },
	func(a, b *piece) bool { return a.Raw() == b.Raw() && a.signature == b.signature },
	func(a, b *piece) bool { return bytes.Equal(a.text, b.text) },
	func(a, b *piece) bool { return path.Base(a.Raw()) == path.Base(b.Raw()) && a.signature == b.signature },
	func(a, b *piece) bool { return a.Raw() == b.Raw() },
	func(a, b *piece) bool { return path.Base(a.Raw()) == path.Base(b.Raw()) },
}

// pairPieces matches the definitions of two variants. The pairs are in the order of the second, and then come
// the definitions that only the first has.
func pairPieces(before, after []*piece) []pair {
	if len(before) == 1 && len(after) == 1 {
		return []pair{{before[0], after[0]}}
	}
	pairs := make([]pair, len(after))
	for i := range after {
		pairs[i][1] = after[i]
	}
	unpaired := slices.Clone(before)
	for _, fits := range pairings {
		// Among overloads whose signatures changed, those that still start alike belong together.
		type candidate struct {
			pair   *pair
			before *piece
			common int
		}
		var candidates []candidate
		for i := range pairs {
			for _, p := range unpaired {
				if pairs[i][0] == nil && fits(p, after[i]) {
					candidates = append(candidates, candidate{&pairs[i], p, commonPrefix(p.signature, after[i].signature)})
				}
			}
		}
		slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.common, a.common) })
		isTaken := map[*piece]bool{}
		for _, c := range candidates {
			if c.pair[0] == nil && !isTaken[c.before] {
				c.pair[0] = c.before
				isTaken[c.before] = true
			}
		}
		unpaired = slices.DeleteFunc(unpaired, func(p *piece) bool { return isTaken[p] })
	}
	for _, p := range unpaired {
		pairs = append(pairs, pair{p, nil})
	}
	return pairs
}

// signatureOf ignores how the lines are broken.
func signatureOf(definition []byte) string {
	const maxBytes = 500
	head, _, _ := bytes.Cut(definition[:min(len(definition), maxBytes)], []byte("{"))
	return string(bytes.Join(bytes.Fields(head), nil))
}

func commonPrefix(a, b string) (length int) {
	for length < min(len(a), len(b)) && a[length] == b[length] {
		length++
	}
	return length
}
