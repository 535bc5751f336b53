// Package preprocess runs the C preprocessor over a translation unit, in two steps.
//
// Run follows only the directives: it evaluates conditions, includes headers, and records when each macro is defined.
// That takes about a millisecond for hundreds of headers. A Stream then expands any part of any file on demand, with
// the macros as they were at that point. A Memo keeps what was parsed from a stream for every later translation unit
// in which the same macros apply.
package preprocess

import (
	"slices"
	"sort"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/cespare/xxhash/v2"

	"github.com/tine-search/tine/internal/lang/cxx/token"
)

type directiveKind uint8

const (
	otherDirective directiveKind = iota
	ifDirective
	ifdefDirective
	ifndefDirective
	elseDirective
	endifDirective
	defineDirective
	undefDirective
	includeDirective
	includeNextDirective
	pragmaDirective
	errorDirective
)

var directiveKinds = map[string]directiveKind{
	"if": ifDirective, "ifdef": ifdefDirective, "ifndef": ifndefDirective,
	"elif": ifDirective, "elifdef": ifdefDirective, "elifndef": ifndefDirective,
	"else": elseDirective, "endif": endifDirective, "define": defineDirective, "undef": undefDirective,
	"include": includeDirective, "import": includeDirective, "include_next": includeNextDirective,
	"pragma": pragmaDirective, "error": errorDirective,
}

type directive struct {
	kind directiveKind
	// continues marks #elif, #else and #endif.
	continues bool
	// The directive is the text from start to end, and what follows its keyword begins at operand.
	start, operand, end int32
	// next is the index of the directive that ends this arm of a conditional. first is that of its #if.
	next, first int32
	// name is the macro's, or the header's with its opening delimiter.
	name     string
	nameHash uint64
	macro    atomic.Pointer[Macro]
	// outcome is what an #if last came to.
	outcome atomic.Pointer[outcome]
}

// A File is a text with its directives and braces found. It depends on no other file, and is safe for concurrent use.
//
// The directives cut the text into segments: segment i is the text before directive i.
type File struct {
	*token.File
	// hash stands for the path and the text.
	hash       uint64
	directives []directive
	braces     []int32
	// restarts are line ends outside comments and literals, about one in each restartInterval.
	restarts []int32
	// guard is the hash of the macro of the include guard, or zero.
	guard uint64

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

var stopBytes = [256]bool{'/': true, '"': true, '\'': true, '#': true, '{': true, '}': true}

const restartInterval = 4 << 10

// addRestarts notes those in a range of plain code, and returns the offset from which the next is due.
func (f *File) addRestarts(start, end int) int {
	for start < end {
		length := strings.IndexByte(f.Text[start:end], '\n')
		if length < 0 {
			break
		}
		f.restarts = append(f.restarts, int32(start+length))
		start += length + restartInterval
	}
	return start
}

func (f *File) scan() {
	text := f.Text
	nextRestart := restartInterval
	for i := 0; i < len(text); {
		start := i
		for i < len(text) && !stopBytes[text[i]] {
			i++
		}
		if i >= nextRestart {
			nextRestart = f.addRestarts(max(start, nextRestart), i)
		}
		switch {
		case i == len(text):
		case text[i] == '{' || text[i] == '}':
			f.braces = append(f.braces, int32(i))
			i++
		case text[i] == '#' && startsLine(text, i) && len(f.directives) < maxDirectives:
			i = f.scanDirective(i)
		default:
			i = skipCommentOrLiteral(text, i)
		}
	}
	f.braces = slices.Clip(f.braces)
}

// skipCommentOrLiteral advances by at least one byte.
func skipCommentOrLiteral(text string, i int) int {
	switch text[i] {
	case '/':
		return max(token.SkipComment(text, i), i+1)
	case '\'':
		if first := text[token.WordStart(text, i)]; first >= '0' && first <= '9' {
			return token.SkipNumber(text, i)
		}
		return token.SkipLiteral(text, i)
	case '"':
		return token.SkipLiteral(text, i)
	}
	return i + 1
}

func startsLine(text string, i int) bool {
	before := strings.TrimRight(text[:i], " \t\f\v")
	return before == "" || before[len(before)-1] == '\n'
}

func (f *File) scanDirective(start int) (end int) {
	text := f.Text
	for end = start + 1; end < len(text) && (text[end] != '\n' || token.IsSpliced(text, end)); {
		end = skipCommentOrLiteral(text, end)
	}
	lexer := token.NewLexer(f.File, int32(start+1), int32(end))
	keyword := lexer.Next()
	operand := lexer.Next()
	f.directives = append(f.directives, directive{
		kind:      directiveKinds[keyword.Text],
		continues: directiveKinds[keyword.Text] != otherDirective && (strings.HasPrefix(keyword.Text, "el") || keyword.Text == "endif"),
		start:     int32(start), operand: operand.Offset, end: int32(end),
		name: operand.Text, nameHash: token.Hash(operand.Text),
	})
	if d := &f.directives[len(f.directives)-1]; d.isInclude() {
		d.name = headerName(text[operand.Offset:end])
	}
	return end
}

func (d *directive) isInclude() bool {
	return d.kind == includeDirective || d.kind == includeNextDirective
}

func (d *directive) startsArm() bool { return d.kind >= ifDirective && d.kind <= elseDirective }

// headerName returns `"name` or `<name`, or nothing if a macro gives the name.
func headerName(operand string) string {
	if operand == "" || operand[0] != '"' && operand[0] != '<' {
		return ""
	}
	return operand[:strings.IndexAny(operand[1:], `">`)+1]
}

// pairConditionals links the arms of each conditional. One that is not closed ends with the file.
func (f *File) pairConditionals() {
	var open []int32
	for i := range f.directives {
		d := &f.directives[i]
		d.first = int32(i)
		d.next = int32(len(f.directives))
		if d.continues && len(open) == 0 {
			d.kind, d.continues = otherDirective, false
		}
		if d.continues {
			previous := &f.directives[open[len(open)-1]]
			previous.next = int32(i)
			d.first = previous.first
			open = open[:len(open)-1]
		}
		if d.startsArm() {
			open = append(open, int32(i))
		}
	}
}

func (f *File) findGuard() {
	last := len(f.directives) - 1
	if last < 2 || int(f.directives[0].next) != last || !f.isBlank(0) || !f.isBlank(last+1) {
		return
	}
	condition := f.operands(&f.directives[0])
	switch name := f.directives[1].name; {
	case f.directives[0].kind == ifndefDirective:
		f.guard = f.directives[0].nameHash
	case slices.Contains([]string{"!defined(" + name + ")", "!defined " + name}, token.Join(condition)):
		f.guard = token.Hash(name)
	}
}

func (f *File) isBlank(segment int) bool {
	start, end := f.segment(segment)
	lexer := token.NewLexer(f.File, start, end)
	return lexer.Next().Kind == token.EOF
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
	// InCondition is in #if and its kin, or in #undef.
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
		d, header := &f.directives[i], ""
		if d.isInclude() && d.name != "" {
			header = d.name[1:]
		}
		if !yield(f.Text[d.start:d.end], header) {
			return
		}
	}
}

// Directives returns how many the file has.
func (f *File) Directives() int { return len(f.directives) }

func (f *File) include(index int, name string) Include {
	d := &f.directives[index]
	if d.name == "" {
		index = -1
	}
	return Include{Name: name[1:], Angled: name[0] == '<', Next: d.kind == includeNextDirective, Offset: d.start, Index: index}
}

// Includes lists the headers that the file names, in all arms of its conditionals.
func (f *File) Includes() (includes []Include) {
	for i := range f.directives {
		if d := &f.directives[i]; d.isInclude() && len(d.name) > 1 {
			includes = append(includes, f.include(i, d.name))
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

func (d *directive) isPragmaOnce() bool { return d.kind == pragmaDirective && d.name == "once" }

// NeedsCxx says whether the file has C++ that no conditional hides from a C compiler.
func (f *File) NeedsCxx() bool {
	f.once.Do(func() {
		for i := 0; i <= len(f.directives) && !f.isCxx; i++ {
			f.isCxx = hasCxx(f, i)
			if i == 0 && f.guard != 0 {
				continue
			}
			for i < len(f.directives) && f.directives[i].startsArm() {
				i = int(f.directives[i].next)
			}
		}
	})
	return f.isCxx
}

func hasCxx(f *File, segment int) bool {
	start, end := f.segment(segment)
	lexer := token.NewLexer(f.File, start, end)
	var before [4]string
	for t := lexer.Next(); t.Kind != token.EOF; t = lexer.Next() {
		if isOnlyCxx(&before, &t) {
			return true
		}
		before = [4]string{t.Text, before[0], before[1], before[2]}
	}
	return false
}

// isOnlyCxx says whether C cannot have a token after some others, which are given last first.
func isOnlyCxx(before *[4]string, t *token.Token) bool {
	switch before[0] {
	case "::", "class", "namespace", "using", "virtual", "constexpr":
		return t.Kind == token.Identifier
	case "template":
		return t.Text == "<"
	case "public", "private":
		return t.Text == ":" || before[1] == ":" && t.Kind == token.Identifier
	case "const":
		return before[1] == ")" && (t.Text == ";" || t.Text == "{")
	}
	hasBase := before[1] == ":" && before[3] == "struct" && (t.Text == "{" || t.Text == "<")
	return hasBase || t.Text == "&" && before[1] == "const"
}
