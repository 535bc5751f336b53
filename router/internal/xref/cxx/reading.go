package cxx

import (
	"strings"

	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/lang/cxx/preprocess"
	"github.com/tine-search/tine/internal/lang/cxx/token"
)

// A reading judges the names of one file by its text, and by what outlines say of classes.
// Wherever it is in doubt, it leaves the name to the front end.
type reading struct {
	*memberFilter
	*file
	lines []*wire.Line
	// bound caches isBound.
	bound map[string]bool
	// imports is mayImport for the file, once a name without a qualifier has been met. hasFriends is set with it:
	// an outline puts a friend outside its class, though it sees the class's members.
	imports    *bool
	hasFriends bool
}

// meansOther says whether a name that is not after "." or "->" surely is none of the members.
func (r *reading) meansOther(offset int32) bool {
	if r.ContextAt(offset) != preprocess.InCode || r.mayBeInMacroCall(offset) {
		return false
	}
	if qualifier, isQualified := qualifierOf(r.Text[:offset]); isQualified {
		return r.isUnrelated(qualifier) && !isCapitals(qualifier) && !r.isBound(qualifier)
	}
	if r.imports == nil {
		r.imports = new(mayImport(r.Text, r.Text[offset:token.WordEnd(r.Text, int(offset))]))
		r.hasFriends = r.Mentions("friend")
	}
	return !*r.imports && (r.isScoped || r.isOutsideClasses(offset))
}

func (r *reading) isUnrelated(name string) bool { return r.graph.seen[name] && !r.graph.isMarked(name) }

// isOutsideClasses says whether no class around an offset can have the members.
func (r *reading) isOutsideClasses(offset int32) bool {
	number, _ := r.Position(offset)
	i, found := indexOfLine(r.lines, number)
	if !found || isLong(r.lines[i]) || r.hasFriends {
		return false
	}
	// An outline names one definition for each line, so the line must not have parts of several.
	start, end := r.Line(number)
	before := r.Text[start:offset]
	_, afterBrace, _ := strings.Cut(r.Text[offset:end], "}")
	followsOther := strings.ContainsAny(before, ";}") || strings.Count(before, "{") > 1
	opensClass := strings.Contains(before, "class") || strings.Contains(before, "struct")
	if followsOther || opensClass || strings.Trim(afterBrace, " \t\r\n;,)}") != "" {
		return false
	}
	for name := range strings.SplitSeq(r.lines[i].In, "::") {
		if !r.isUnrelated(name) || isCapitals(name) {
			return false
		}
	}
	return true
}

func isCapitals(word string) bool { return strings.ToUpper(word) == word }

// mayBeInMacroCall says whether the parentheses around an offset may be those of a macro, which can put anything
// before a name that starts an argument.
func (r *reading) mayBeInMacroCall(offset int32) bool {
	const maxCallBytes = 2 << 10
	before := strings.TrimRight(r.Text[:offset], " \t\r\n")
	if _, isQualified := qualifierOf(before); isQualified || before == "" {
		return false
	}
	// Only a comment can hide the token before it.
	start, _ := r.Position(offset)
	if end, _ := r.Position(int32(len(before) - 1)); end == start && !strings.ContainsAny(before[len(before)-1:], "(,/") {
		return false
	}
	lexer := token.NewLexer(r.File.File, r.CodeBefore(max(offset-maxCallBytes, 0)), offset)
	var callees []string
	last := ""
	for t := lexer.Next(); t.Kind != token.EOF; t = lexer.Next() {
		switch t.Text {
		case "(":
			callees = append(callees, last)
		case ")":
			callees = callees[:max(len(callees)-1, 0)]
		}
		last = t.Text
	}
	switch {
	case last == "." || last == "->" || last == "::":
		return true
	case last != "(" && last != "," || len(callees) == 0:
		return false
	}
	callee := callees[len(callees)-1]
	return isWord(callee) && (isCapitals(callee) || r.isBound(callee))
}

// isBound says whether the file may give a word a meaning that outlines do not have: as a macro, a template's
// parameter, or an alias in a function.
func (r *reading) isBound(word string) bool {
	isBound, isKnown := r.bound[word]
	if !isKnown {
		isBound = len(r.bound) > 4*maxCandidateNames || binds(r.Text, word)
		r.bound[word] = isBound
	}
	return isBound
}

func binds(text, word string) bool {
	for at := range token.Occurrences(text, word) {
		before := strings.TrimRight(text[:at], " \t\r\n")
		previous := before[token.WordStart(before, len(before)):]
		after := strings.TrimLeft(text[at+len(word):], " \t\r\n")
		endsDeclarator := after != "" && strings.ContainsAny(after[:1], ";=,>")
		followsType := previous != "" || before != "" && strings.ContainsAny(before[len(before)-1:], ">*&.)")
		isNamespace := previous == "namespace" && !strings.HasPrefix(after, "=")
		if previous == "define" || followsType && endsDeclarator && !isNamespace {
			return true
		}
	}
	return false
}

// mayImport says whether a text has `using enum`, or a using-declaration of a name.
func mayImport(text, name string) bool {
	const maxDeclarationBytes = 512
	for at := range token.Occurrences(text, "using") {
		declaration, _, _ := strings.Cut(text[at+len("using"):min(at+maxDeclarationBytes, len(text))], ";")
		if strings.HasPrefix(strings.TrimSpace(declaration), "enum") || strings.Contains(declaration, "::"+name) {
			return true
		}
	}
	return false
}
