package outline

import "github.com/tine-search/tine/internal/lang/symbol"

// DefinitionIn returns the qualified name of the innermost definition around the first of the lines [start, end),
// counted from 0, that is in any. A namespace says too little to count.
func (r *Reader) DefinitionIn(start, end int) string {
	for line := start + 1; line <= end; line++ {
		if i := r.innermost(line); i >= 0 && r.record(i).kind != symbol.Namespace {
			return r.Enclosing(line)
		}
	}
	return ""
}
