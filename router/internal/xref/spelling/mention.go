package spelling

import (
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/lang/cxx/token"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/router/internal/xref/solve"
)

// A mention is the name of a class on a line, with the last part of the qualifier before it.
type mention struct {
	line      int
	qualifier string
}

// mentions has, for each name with a capital in a C++ file, where it is written.
var mentions = &solve.Parser[map[string][]mention]{Parse: findMentions, SizeFactor: 2}

func findMentions(text []byte) map[string][]mention {
	found := map[string][]mention{}
	file := &token.File{Text: string(text)}
	lexer := token.NewLexer(file, 0, int32(len(text)))
	for t := lexer.Next(); t.Kind != token.EOF; t = lexer.Next() {
		if t.Kind != token.Identifier || t.Text[0] < 'A' || t.Text[0] > 'Z' {
			continue
		}
		m := mention{}
		m.line, _ = file.Position(t.Offset)
		if before, isQualified := strings.CutSuffix(file.Text[:t.Offset], "::"); isQualified {
			m.qualifier = before[token.WordStart(before, len(before)):]
		}
		found[t.Text] = append(found[t.Text], m)
	}
	return found
}

// MentionedIn returns the names with a capital on some lines of a C++ file, sorted.
func MentionedIn(v *solve.View, file *solve.File, firstLine, lastLine int) (names []string) {
	for name, written := range mentions.Tree(v, file) {
		if i := firstFrom(written, firstLine); i < len(written) && written[i].line <= lastLine {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// firstFrom returns the index of the first mention on a line or after it.
func firstFrom(written []mention, line int) int {
	i, _ := slices.BinarySearchFunc(written, line, func(m mention, line int) int { return m.line - line })
	return i
}

// NarrowByMention drops the arguments whose class is not the one that a C++ file last named before a line.
//
// Of a type with no declaration the front end keeps only the last name, and many dialects have a ConstantOp.
func NarrowByMention(v *solve.View, hits []Hit, file *solve.File, line int) (narrowed []Hit) {
	for _, hit := range hits {
		scope, class := symbol.Split(hit.Class)
		var written []mention
		if hit.Kind == Argument {
			written = mentions.Tree(v, file)[class]
		}
		if len(written) == 0 {
			narrowed = append(narrowed, hit)
			continue
		}
		isOther := func(m mention) bool { return !symbol.EndsWith(scope, m.qualifier) }
		if isOther(written[max(firstFrom(written, line+1)-1, 0)]) {
			continue
		}
		if hit.Doubt == "" && slices.ContainsFunc(written, isOther) {
			hit.Doubt = "the file uses several classes of this name, and names this one last"
		}
		narrowed = append(narrowed, hit)
	}
	return narrowed
}
