package browse

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/lang/symbol"
)

// An entry is a symbol of one version of a file.
type entry struct {
	identity
	line      int
	signature symbol.Signature
	// text is a hash of the symbol's own lines. Those of its members are theirs.
	text uint64
}

// An identity is what two versions of a symbol have in common, and overloads too.
type identity struct {
	name string
	kind symbol.Kind
	role symbol.Role
}

// changedSymbols lists the symbols that one version lacks or whose own text differs, by line.
// It compares texts and not a diff's lines, so a definition that has only moved in the file is unchanged.
func changedSymbols(before, after *version) (changes []wire.SymbolChange) {
	removed := entriesOf(before)
	added := entriesOf(after)
	_, removed, added = pairBy(removed, added, func(e *entry) uint64 { return e.text })
	modified, removed, added := pairBy(removed, added, func(e *entry) symbol.Signature { return e.signature })
	redeclared, removed, added := pairBy(removed, added, func(*entry) struct{} { return struct{}{} })

	list := func(entries []entry, inBase, inRepo bool) {
		for _, e := range entries {
			changes = append(changes,
				wire.SymbolChange{Name: e.name, Kind: e.kind, InBase: inBase, InRepo: inRepo, Line: e.line})
		}
	}
	list(removed, true, false)
	list(modified, true, true)
	list(redeclared, true, true)
	list(added, false, true)
	slices.SortStableFunc(changes, func(a, b wire.SymbolChange) int { return cmp.Compare(a.Line, b.Line) })
	return changes
}

// pairBy pairs, in order, the entries of one identity that agree in a property.
// It returns the new entry of each pair, and those of both sides that are left.
func pairBy[P comparable](before, after []entry, property func(*entry) P) (paired, restBefore, restAfter []entry) {
	type key struct {
		identity
		property P
	}
	unpaired := map[key]int{}
	for i := range before {
		unpaired[key{before[i].identity, property(&before[i])}]++
	}
	for i := range after {
		if k := (key{after[i].identity, property(&after[i])}); unpaired[k] > 0 {
			unpaired[k]--
			paired = append(paired, after[i])
		} else {
			restAfter = append(restAfter, after[i])
		}
	}
	for i := range slices.Backward(before) {
		if k := (key{before[i].identity, property(&before[i])}); unpaired[k] > 0 {
			unpaired[k]--
			restBefore = append(restBefore, before[i])
		}
	}
	slices.Reverse(restBefore)
	return paired, restBefore, restAfter
}

// entriesOf gives each line to the innermost symbol that spans it. Symbols on one line, such as the enumerators of a
// short enum, share it out from one name to the next.
func entriesOf(v *version) []entry {
	symbols := slices.DeleteFunc(v.outline.All(), func(s symbol.Symbol) bool {
		return s.Kind == symbol.Namespace || s.Flags&(symbol.InFunction|symbol.Bound) != 0
	})
	entries := make([]entry, len(symbols))
	for i := range symbols {
		s := &symbols[i]
		entries[i] = entry{identity: identity{s.QualifiedName(), s.Kind, s.Role}, line: s.Line, signature: s.Signature}
	}
	addText := func(i int, text []byte) {
		// The comma before a new last enumerator is no change to the one that was last.
		if text = bytes.TrimRight(text, ", \t\r\n"); len(text) > 0 {
			entries[i].text = xxh3.HashSeed(text, entries[i].text)
		}
	}
	var open []int
	next := 0
	number := 0
	for line := range bytes.Lines(v.text) {
		number++
		open = slices.DeleteFunc(open, func(i int) bool { return max(symbols[i].LastLine, symbols[i].Line) < number })
		start := 0
		for ; next < len(symbols) && cmp.Or(symbols[next].FirstLine, symbols[next].Line) <= number; next++ {
			if next > 0 && symbols[next-1].Line == number && symbols[next].Line == number {
				end := min(max(symbols[next].Column-1, start), len(line))
				addText(next-1, line[start:end])
				start = end
			}
			open = append(open, next)
		}
		switch {
		case start > 0:
			addText(next-1, bytes.TrimRight(line[start:], "}; \t\r\n"))
		case len(open) > 0:
			addText(open[len(open)-1], line)
		}
	}
	return entries
}
