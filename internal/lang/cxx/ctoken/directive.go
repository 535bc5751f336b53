package ctoken

import "bytes"

// A Directive is a preprocessor line, with its continuation lines.
type Directive struct {
	// Name is the word after the '#'.
	Name []byte
	// Rest is the text after the name.
	Rest                []byte
	FirstLine, LastLine int

	text            []byte
	lineStart, from int
}

// Lexer returns a lexer over the rest of the directive, whose offsets are those of the whole text.
func (d *Directive) Lexer() Lexer {
	return Lexer{text: d.text, at: d.from, line: d.FirstLine, lineStart: d.lineStart, inDirective: true}
}

var directiveStops = setOf("/\"'\n")

// readDirective reads from the '#' that the lexer is at to the end of its last line.
func (l *Lexer) readDirective() Directive {
	text := l.text
	start := l.at + 1
	for start < len(text) && (text[start] == ' ' || text[start] == '\t') {
		start++
	}
	from := start
	for from < len(text) && wordBytes[text[from]] {
		from++
	}
	end := directiveStops.next(text, from)
	for end < len(text) && (text[end] != '\n' || isContinued(text[:end])) {
		after, _ := regionAt(text, end)
		end = directiveStops.next(text, max(after, end+1))
	}
	d := Directive{
		Name: text[start:from], Rest: text[from:end], FirstLine: l.line,
		text: text[:end], lineStart: l.lineStart, from: from,
	}
	l.moveTo(end)
	d.LastLine = l.line
	return d
}

func (l *Lexer) directive() {
	d := l.readDirective()
	open := len(l.conditionals) - 1
	switch string(d.Name) {
	case "if", "ifdef", "ifndef":
		l.conditionals = append(l.conditionals, l.depth)
		condition, _, _ := bytes.Cut(d.Rest, []byte("/"))
		if string(bytes.TrimSpace(condition)) == "0" {
			l.skipBranches(true)
		}
	case "else", "elif", "elifdef", "elifndef":
		if open >= 0 && l.conditionals[open] != l.depth {
			l.skipBranches(false)
		}
	case "endif":
		l.conditionals = l.conditionals[:max(open, 0)]
	}
	if l.OnDirective != nil {
		l.OnDirective(d)
	}
}

var branchStops = setOf(`/"'#`)

// skipBranches skips the rest of the innermost conditional, or only over its present branch.
func (l *Lexer) skipBranches(onlyOne bool) {
	nested := 0
	for i := branchStops.next(l.text, l.at); i < len(l.text); i = branchStops.next(l.text, i) {
		if l.text[i] != '#' || !startsLine(l.text, i) {
			end, _ := regionAt(l.text, i)
			i = max(end, i+1)
			continue
		}
		l.moveTo(i)
		switch name := l.readDirective().Name; {
		case bytes.HasPrefix(name, []byte("if")):
			nested++
		case string(name) == "endif":
			nested--
			if nested < 0 {
				l.conditionals = l.conditionals[:len(l.conditionals)-1]
				return
			}
		case onlyOne && nested == 0 && bytes.HasPrefix(name, []byte("el")):
			return
		}
		i = l.at
	}
	l.moveTo(len(l.text))
}
