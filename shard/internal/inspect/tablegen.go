package inspect

import (
	"github.com/tine-search/tine/internal/lang/cxx/cuse"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/internal/lang/tablegen/tdscan"
)

// describeRecordUse adds what TableGen's syntax says of a word. Its line starts at an offset in f.text.
func (f *file) describeRecordUse(use *cuse.Use, line []byte, offset int) {
	if f.recordUses == nil {
		f.recordUses = tdscan.NewUseReader(f.outline)
	}
	start := use.Column - 1
	if use.Form != cuse.Declared && f.recordUses.InCodeBlock(f.first, f.text, offset+start) {
		return
	}
	read := f.recordUses.UseAt(use.Line, line, start, start+len(use.Name))
	use.Wants = read.Wants
	switch {
	case read.Wants == symbol.Other:
		use.Form = cuse.Conditional
		use.Wants = symbol.Macro
	case read.Known != nil && read.Known.Flags&symbol.Bound != 0:
		use.Form = cuse.Local
		use.LocalLine = read.Known.Line
		use.LocalColumn = read.Known.Column
	case read.Role == symbol.Derived:
		use.Form = cuse.Base
	case len(read.Objects) > 0:
		use.Path = []cuse.Step{{Op: cuse.Name, Text: read.Objects[0]}}
		for _, member := range append(read.Objects[1:], use.Name) {
			use.Path = append(use.Path, cuse.Step{Op: cuse.Dot, Text: member})
		}
	}
}
