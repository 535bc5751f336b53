package outline

import (
	"encoding/binary"
	"strings"

	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/internal/varint"
)

// Append appends the stored form of an outline, which is empty if the outline is.
func Append(dst []byte, o *symbol.Outline) []byte {
	var states []byte
	for chunk, state := range o.States {
		if state != 0 {
			states = appendPair(states, chunk, int(state))
		}
	}
	context := appendContext(nil, o)
	if len(o.Symbols)+len(states)+len(context) == 0 {
		return dst
	}
	dst = varint.Append(dst, len(o.Symbols), len(states)/pairSize, len(context))
	dst = append(append(dst, states...), context...)
	for i := range o.Symbols {
		dst = append(dst, symbol.HashName(o.Symbols[i].Name))
	}
	index := len(dst)
	dst = append(dst, make([]byte, (len(o.Symbols)+blockSize-1)/blockSize*pairSize)...)

	w := recordWriter{out: dst, start: len(dst), texts: map[string]int{}}
	var open []int // the enclosing definitions, outermost first
	for i := range o.Symbols {
		s := &o.Symbols[i]
		if i%blockSize == 0 {
			appendPair(w.out[:index+i/blockSize*pairSize], s.Line, len(w.out)-w.start)
			w.last = &symbol.Symbol{Line: s.Line}
			w.lastParent = -1
		}
		for len(open) > 0 && o.Symbols[open[len(open)-1]].LastLine < s.Line {
			open = open[:len(open)-1]
		}
		parent := -1
		if len(open) > 0 {
			parent = open[len(open)-1]
		}
		w.write(s, i, parent)
		// A one-line definition is never a parent, which keeps the chains short on a long line of definitions.
		if s.LastLine > s.Line && encloses(s.Kind, s.Role, s.Flags, true) {
			open = append(open, i)
		}
	}
	return w.out
}

func appendContext(dst []byte, o *symbol.Outline) []byte {
	if len(o.Usings)+len(o.Includes) == 0 {
		return dst
	}
	dst = varint.Append(dst, len(o.Usings))
	for _, using := range o.Usings {
		dst = appendName(appendName(dst, "", using.Scope), "", using.Namespace)
		dst = varint.Append(dst, using.FirstLine, using.LastLine)
	}
	last := ""
	for _, include := range o.Includes {
		dst = appendName(dst, last, include)
		last = include
	}
	return dst
}

type recordWriter struct {
	out        []byte
	start      int
	texts      map[string]int
	last       *symbol.Symbol
	lastParent int
}

func (w *recordWriter) write(s *symbol.Symbol, number, parent int) {
	last := w.last
	mask := len(w.out)
	w.out = appendName(varint.Append(append(w.out, 0), s.Line-last.Line), last.Name, s.Name)
	if s.Kind != last.Kind || s.Role != last.Role || s.Flags != last.Flags {
		w.out[mask] |= hasKind
		w.out = varint.Append(w.out, int(s.Kind)<<3|int(s.Role), int(s.Flags))
	}
	if s.Scope != last.Scope || s.Namespace != last.Namespace || s.Qualifier != last.Qualifier {
		w.out[mask] |= hasScope
		w.text(s.Scope)
		w.out = varint.Append(w.out, len(s.Namespace), len(s.Qualifier))
	}
	if s.Type != last.Type {
		w.out[mask] |= hasType
		w.text(s.Type)
	}
	before := 0
	after := max(s.LastLine-s.Line, 0)
	if s.FirstLine > 0 {
		before = max(s.Line-s.FirstLine, 0)
	}
	if before+after > 0 {
		w.out[mask] |= hasSpan
		w.out = varint.Append(w.out, before, after)
	}
	if s.Signature != last.Signature {
		w.out[mask] |= hasSignature
		w.out = append(w.out, s.Signature.Required, s.Signature.Accepted)
		w.out = binary.LittleEndian.AppendUint16(w.out, s.Signature.Hash)
	}
	if parent != w.lastParent {
		w.out[mask] |= hasParent
		distance := 0
		if parent >= 0 {
			distance = number - parent
		}
		w.out = varint.Append(w.out, distance)
	}
	if s.Column != last.Column {
		w.out[mask] |= hasColumn
		w.out = varint.Append(w.out, s.Column)
	}
	if len(s.Bases)+len(s.Parameters) > 0 {
		w.out[mask] |= hasLists
		w.text(strings.Join(s.Bases, listSeparator))
		w.text(strings.Join(s.Parameters, listSeparator))
	}
	w.last = s
	w.lastParent = parent
}

func (w *recordWriter) text(text string) {
	// A text of a byte or two is no longer than a pointer to it.
	if len(text) > 2 {
		if offset, seen := w.texts[text]; seen {
			w.out = varint.Append(w.out, offset*2+1)
			return
		}
		w.texts[text] = len(w.out) - w.start
	}
	w.out = append(varint.Append(w.out, len(text)*2), text...)
}

func appendName(dst []byte, last, name string) []byte {
	shared := 0
	for shared < len(last) && shared < len(name) && last[shared] == name[shared] {
		shared++
	}
	return append(varint.Append(dst, shared, len(name)-shared), name[shared:]...)
}

func appendPair(dst []byte, a, b int) []byte {
	return binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint32(dst, uint32(a)), uint32(b))
}
