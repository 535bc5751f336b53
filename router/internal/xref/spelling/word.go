// Package spelling finds what LLVM's users spell in their own ways: intrinsics in IR, operations in MLIR, flags,
// passes, attributes, builtins, generated C++ names, mangled names and the text of diagnostics.
//
// The rules are data in package profile. Few of them can be run backwards, so a text search finds the files that may
// define a spelling, the rules are run forwards over all that those files define, and the result is a table that is
// cached by the files' content.
package spelling

import (
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/lang/cxx/token"
	"github.com/tine-search/tine/internal/lang/profile"
)

// A Word is a text in a notation.
type Word struct {
	Notation profile.Notation
	Text     string
}

// Parse returns the ways to read a text that is given alone: those that no ordinary name has, or else the others.
func Parse(text string) (words []Word, isAmbiguous bool) {
	var ambiguous []Word
	for _, shape := range profile.Shapes {
		groups := shape.Pattern.FindStringSubmatch(text)
		switch {
		case groups == nil:
		case shape.IsAmbiguous:
			ambiguous = append(ambiguous, Word{shape.Notation, groups[1]})
		case shape.IsFinal:
			return append(words, Word{shape.Notation, groups[1]}), false
		default:
			words = append(words, Word{shape.Notation, groups[1]})
		}
	}
	if len(words) > 0 {
		return words, false
	}
	return ambiguous, true
}

// An Occurrence is a word in a line, from one byte offset up to another.
type Occurrence struct {
	Word
	Start, End int
}

// InLine returns the words in a line of a file, in the order of the profile's contexts. They may overlap.
func InLine(language, line string) (found []Occurrence) {
	for i := range profile.Contexts {
		context := &profile.Contexts[i]
		if context.Languages != nil && !slices.Contains(context.Languages, language) {
			continue
		}
		spans := [][]int{{0, 0, 0, len(line)}}
		if context.Within != nil {
			spans = context.Within.FindAllStringSubmatchIndex(line, -1)
		}
		for _, span := range spans {
			found = appendInSpan(found, context, line, span[2], span[3])
		}
	}
	return found
}

func appendInSpan(found []Occurrence, context *profile.Context, line string, from, to int) []Occurrence {
	prefixes := context.Prefixes
	if prefixes == nil {
		prefixes = []string{""}
	}
	for _, at := range context.Pattern.FindAllStringSubmatchIndex(line[from:to], -1) {
		start := from + at[2]
		end := from + at[3]
		for _, prefix := range prefixes {
			found = append(found, Occurrence{Word{context.Notation, prefix + line[start:end]}, start, end})
		}
	}
	return found
}

// At returns the words that cover a byte offset, or that an editor's cursor stands after, or a sigil before.
func At(occurrences []Occurrence, offset int) (words []Word) {
	for _, slack := range []int{0, 1} {
		for _, o := range occurrences {
			if o.Start-slack <= offset && offset < o.End+slack {
				words = append(words, o.Word)
			}
		}
		if words != nil {
			break
		}
	}
	return words
}

// CxxNameEndingAt returns the identifier that ends at a byte offset of a line, with the qualifier that it has there.
func CxxNameEndingAt(line string, end int) Word {
	start := token.WordStart(line, end)
	for strings.HasSuffix(line[:start], "::") && token.WordStart(line, start-2) < start-2 {
		start = token.WordStart(line, start-2)
	}
	return Word{profile.Cxx, line[start:end]}
}
