package outline

import (
	"iter"

	"github.com/tine-search/tine/internal/lang/symbol"
)

// Numbered is Between for a caller that may stop early, and resume. It yields each symbol with its number in the
// outline, and skips those whose number is below start.
func (r *Reader) Numbered(start, first, last int) iter.Seq2[int, symbol.Symbol] {
	return func(yield func(int, symbol.Symbol) bool) {
		for i := max(start, r.firstFrom(first)); i < len(r.hashes) && int(r.record(i).line) <= last; i++ {
			if r.record(i).flags&symbol.Hint == 0 && !yield(i, r.symbolAt(i)) {
				return
			}
		}
	}
}

// HasMoreThan reports whether Candidates would return more symbols than a limit, without building them.
func (r *Reader) HasMoreThan(limit int, name string) bool {
	if len(r.hashes) <= limit {
		return false
	}
	count := 0
	hash := symbol.HashName(name)
	r.check(r.hashes, 0, len(r.hashes))
	for i := 0; i < len(r.hashes) && count <= limit; i++ {
		if r.hashes[i] == hash && string(r.nameOf(i)) == name {
			count++
		}
	}
	return count > limit
}
