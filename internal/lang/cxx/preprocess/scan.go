package preprocess

import (
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/lang/cxx/token"
)

var stopBytes = [256]bool{'/': true, '"': true, '\'': true, '#': true, '{': true, '}': true}

const restartInterval = 4 << 10

// addRestarts records the restarts in a range of plain code, and returns the offset from which the next is due.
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
	kind := directiveKinds[keyword.Text]
	f.directives = append(f.directives, directive{
		kind:      kind,
		continues: kind != otherDirective && (strings.HasPrefix(keyword.Text, "el") || keyword.Text == "endif"),
		start:     int32(start), operand: operand.Offset, end: int32(end),
		name: operand.Text, nameHash: token.Hash(operand.Text),
	})
	if d := &f.directives[len(f.directives)-1]; d.isInclude() {
		d.name = headerName(text[operand.Offset:end])
		d.isAngled = strings.HasPrefix(d.name, "<")
	}
	return end
}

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
			d.kind = otherDirective
			d.continues = false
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
