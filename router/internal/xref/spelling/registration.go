package spelling

import (
	"regexp"
	"strings"

	"github.com/tine-search/tine/internal/lang/cxx/token"
	"github.com/tine-search/tine/internal/lang/profile"
	"github.com/tine-search/tine/router/internal/xref/solve"
)

// registrations has the names that a C++ file gives. Its items have no path, since files are cached by content.
var registrations = &solve.Parser[*table]{Parse: registrationTable, SizeFactor: 1}

var (
	definePattern = regexp.MustCompile(`#define[ \t]+(\w+)[ \t]+"([^"\n]*)"`)
	// initializerPattern leaves out the constant's name, so that it starts with literal text.
	initializerPattern = regexp.MustCompile(`=\s*"([^"\n]*)";`)
	namePartPattern    = regexp.MustCompile(`"[^"]*"|\w+`)
)

// A sourceFile is C++ that is read by patterns, without a preprocessor.
type sourceFile struct {
	token.File
	// constants are the file's names for strings, once they are needed.
	constants map[string]string
}

func registrationTable(text []byte) *table {
	t := &table{}
	f := &sourceFile{File: token.File{Text: string(text)}}
	for i := range profile.Registrations {
		rule := &profile.Registrations[i]
		for _, at := range rule.Pattern.FindAllStringSubmatchIndex(f.Text, -1) {
			if item := f.itemAt(rule, at); item != nil {
				t.add(item)
			}
		}
	}
	return t
}

// itemAt returns nil if the match is in a line comment or a #define, or if its name is not known.
func (f *sourceFile) itemAt(rule *profile.Registration, at []int) *Item {
	group := func(name string) (text string, offset int) {
		i := rule.Pattern.SubexpIndex(name)
		if i < 0 {
			return "", 0
		}
		text = strings.TrimSpace(f.Text[at[2*i]:at[2*i+1]])
		return strings.Clone(text), at[2*i] + strings.Index(f.Text[at[2*i]:], text)
	}
	line, _ := f.Position(int32(at[0]))
	lineStart, _ := f.Line(line)
	before := strings.TrimSpace(f.Text[lineStart:at[0]])
	name, offset := group("name")
	if !rule.IsBare {
		name = f.evaluate(name)
	}
	if name == "" || strings.HasPrefix(before, "//") || strings.HasPrefix(before, "#") {
		return nil
	}

	item := &Item{Kind: Registered, Name: name, Spellings: []Spelling{{Word{rule.Notation, name}, plainForm}}}
	item.Class, _ = group("class")
	if variable, variableOffset := group("variable"); variable != "" {
		item.Kind = Variable
		item.Name = variable
		offset = variableOffset
	} else if f.Text[offset] == '"' {
		offset++
	}
	if rule.CxxPrefix != "" {
		item.Spellings = append(item.Spellings, Spelling{Word{profile.Cxx, rule.CxxPrefix + name}, plainForm})
	}
	item.Line, item.Column = f.Position(int32(offset))
	return item
}

// evaluate joins string literals and the constants that stand for them. It returns "" if one is not known.
func (f *sourceFile) evaluate(expression string) string {
	var text strings.Builder
	for _, part := range namePartPattern.FindAllString(expression, -1) {
		if part[0] == '"' {
			text.WriteString(part[1 : len(part)-1])
			continue
		}
		if f.constants == nil {
			f.findConstants()
		}
		constant, isKnown := f.constants[part]
		if !isKnown {
			return ""
		}
		text.WriteString(constant)
	}
	return text.String()
}

func (f *sourceFile) findConstants() {
	f.constants = map[string]string{}
	for _, at := range initializerPattern.FindAllStringSubmatchIndex(f.Text, -1) {
		declarator := strings.TrimRight(f.Text[:at[0]], " []")
		f.constants[declarator[token.WordStart(declarator, len(declarator)):]] = f.Text[at[2]:at[3]]
	}
	for _, groups := range definePattern.FindAllStringSubmatch(f.Text, -1) {
		f.constants[groups[1]] = groups[2]
	}
}
