// Package preprocess runs the C preprocessor over a translation unit, in two steps.
//
// Run follows only the directives: it evaluates conditions, includes headers, and records when each macro is defined.
// That takes under a millisecond for hundreds of headers. A Stream then expands any part of any file on demand, with
// the macros as they were at that point. A Memo keeps what was parsed from a stream for every later translation unit
// in which the same macros apply.
package preprocess

import (
	"slices"
	"sort"
	"sync"

	"github.com/cespare/xxhash/v2"

	"github.com/tine-search/tine/internal/lang/cxx/token"
)

// A File is a text with its directives and braces found. It depends on no other file, and is safe for concurrent use.
//
// The directives cut the text into segments: segment i is the text before directive i.
type File struct {
	*token.File
	// hash covers the path and the text.
	hash       uint64
	directives []directive
	braces     []int32
	// restarts are line ends outside comments and literals, about one in each restartInterval.
	restarts []int32
	// guard is the hash of the macro of the include guard, or zero.
	guard uint64

	// once guards isCxx, which NeedsCxx computes on first use.
	once  sync.Once
	isCxx bool
}

// NewFile scans a text.
func NewFile(path, text string) *File {
	f := &File{File: &token.File{Path: path, Text: text}, hash: mix(xxhash.Sum64String(path), xxhash.Sum64String(text))}
	f.scan()
	f.pairConditionals()
	f.findGuard()
	return f
}

func mix(hash, value uint64) uint64 {
	const golden = 0x9e3779b97f4a7c15
	hash = (hash ^ value) * golden
	return hash ^ hash>>32
}

// operands returns the tokens after a directive's keyword, up to maxOperands.
func (f *File) operands(d *directive) (tokens []token.Token) {
	lexer := token.NewLexer(f.File, d.operand, d.end)
	for t := lexer.Next(); t.Kind != token.EOF && len(tokens) < maxOperands; t = lexer.Next() {
		tokens = append(tokens, t)
	}
	return tokens
}

func (f *File) segment(i int) (start, end int32) {
	end = int32(len(f.Text))
	if i > 0 {
		start = f.directives[i-1].end
	}
	if i < len(f.directives) {
		end = f.directives[i].start
	}
	return start, end
}

// segmentAt returns the segment that holds an offset, or that ends in the directive which holds it.
func (f *File) segmentAt(offset int32) int {
	return sort.Search(len(f.directives), func(i int) bool { return f.directives[i].end > offset })
}

// CodeBefore returns a nearby offset, at or before the given one, that is outside any comment or literal.
func (f *File) CodeBefore(offset int32) int32 {
	start, _ := f.segment(f.segmentAt(offset))
	if i, _ := slices.BinarySearch(f.restarts, offset); i > 0 {
		start = max(start, f.restarts[i-1])
	}
	if i, _ := slices.BinarySearch(f.braces, offset); i > 0 {
		return max(start, f.braces[i-1])
	}
	return start
}

// A Context is the kind of text that an offset is in.
type Context uint8

// The kinds of text.
const (
	InCode Context = iota
	// InCondition is in the operand of a conditional, an #undef, or an #include that a macro names.
	InCondition
	InDefine
	InOtherDirective
)

// ContextAt says whether an offset is in a directive, and in which.
func (f *File) ContextAt(offset int32) Context {
	i := f.segmentAt(offset)
	if i == len(f.directives) || offset < f.directives[i].start {
		return InCode
	}
	switch d := &f.directives[i]; {
	case offset < d.operand:
	case d.kind == defineDirective:
		return InDefine
	case d.startsArm() || d.kind == undefDirective || d.isInclude() && d.name == "":
		return InCondition
	}
	return InOtherDirective
}

// DefineAt returns the macro whose #define holds an offset, or nil.
func (f *File) DefineAt(offset int32) *Macro {
	if f.ContextAt(offset) != InDefine {
		return nil
	}
	return f.macro(&f.directives[f.segmentAt(offset)])
}

// An Include is a request for a header.
type Include struct {
	Name   string
	Angled bool
	// Next marks #include_next.
	Next bool
	// Offset is where the directive starts.
	Offset int32
	// Index numbers the directives of the file, up to Directives. It is negative if a macro gives the name.
	Index int
}

// DirectiveTexts yields the text of each directive, and the header if it includes one by name.
func (f *File) DirectiveTexts(yield func(text, header string) bool) {
	for i := range f.directives {
		d := &f.directives[i]
		header := ""
		if d.isInclude() && d.name != "" {
			header = d.name[1:]
		}
		if !yield(f.Text[d.start:d.end], header) {
			return
		}
	}
}

// Directives returns the number of directives in the file.
func (f *File) Directives() int { return len(f.directives) }

// include describes a directive that names its header. It does not touch the text, which is seldom in the CPU's cache.
func (f *File) include(index int) Include {
	d := &f.directives[index]
	isNext := d.kind == includeNextDirective
	return Include{Name: d.name[1:], Angled: d.isAngled, Next: isNext, Offset: d.start, Index: index}
}

// Code yields the tokens outside directives, in all arms of conditionals, each with the number of directives before it.
func (f *File) Code(yield func(directives int, t token.Token) bool) {
	for i := 0; i <= len(f.directives); i++ {
		start, end := f.segment(i)
		lexer := token.NewLexer(f.File, start, end)
		for t := lexer.Next(); t.Kind != token.EOF; t = lexer.Next() {
			if !yield(i, t) {
				return
			}
		}
	}
}

// Includes lists the headers that the file names, in all arms of its conditionals.
func (f *File) Includes() (includes []Include) {
	for i := range f.directives {
		if d := &f.directives[i]; d.isInclude() && len(d.name) > 1 {
			includes = append(includes, f.include(i))
		}
	}
	return includes
}

// IsGuarded says whether the file protects itself against being included twice.
func (f *File) IsGuarded() bool {
	for i := range f.directives {
		if f.directives[i].isPragmaOnce() {
			return true
		}
	}
	return f.guard != 0
}
