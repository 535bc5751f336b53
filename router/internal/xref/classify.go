package xref

import (
	"github.com/tine-search/tine/internal/lang/cxx/cuse"
	"github.com/tine-search/tine/internal/lang/cxx/sema"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/router/internal/xref/cxx"
	"github.com/tine-search/tine/router/internal/xref/solve"
	"github.com/tine-search/tine/router/internal/xref/spelling"
	"github.com/tine-search/tine/router/internal/xref/tablegen"
)

// A Use is one occurrence of a name: as a shard described it, or in C and C++ as the front end analysed it.
type Use struct {
	cuse.Use
	Analyzed *cxx.Occurrence
	// Words are the spellings that its line shows it to be, and Declares says that the line only declares it.
	Words    []spelling.Word
	Declares bool
}

// Classify says how an occurrence of the target's name relates to the target.
func (t *Target) Classify(v *solve.View, file *solve.File, occurrence *Use) solve.Classification {
	var c solve.Classification
	if t.uses != nil {
		c = t.classifySpelled(v, file, occurrence)
	} else {
		c = t.classify(v, file, occurrence)
	}
	if c.Role == symbol.Reference && c.Use == "" {
		c.Use = sema.Read.String() // Only C and C++ tell more.
	}
	return c
}

func (t *Target) classify(v *solve.View, file *solve.File, occurrence *Use) solve.Classification {
	switch use := &occurrence.Use; {
	case !v.Within(t.Repos):
		return solve.Classification{}
	case occurrence.Analyzed != nil:
		return t.classifyCxx(v, file, occurrence.Analyzed)
	case t.local != nil:
		return t.classifyLocal(file, use)
	case tablegen.Handles(file, use):
		return t.resolver.tablegen.Classify(v, &t.MatchSet, file, use)
	default:
		return t.classifyByName(v, file, use)
	}
}

func (t *Target) classifyLocal(file *solve.File, use *cuse.Use) solve.Classification {
	if use.Form != cuse.Local || *t.local != file.At(use.LocalLine, use.LocalColumn) {
		return solve.Classification{}
	}
	result := solve.Classification{Refers: true, Resolved: true, Entity: t.Matches[0].Entity}
	if use.Line == use.LocalLine && use.Column == use.LocalColumn {
		result.Role = symbol.Definition
		result.Kind = symbol.Variable
	}
	return result
}

func (t *Target) classifyCxx(v *solve.View, file *solve.File, use *cxx.Occurrence) solve.Classification {
	inCxx := t.HasSyntax(v, symbol.CFamily)
	qualifier, isRecord := t.cxxQualifier(v)
	if !inCxx && qualifier == "" && !t.NameOnly && !isRecord && v.Within(t.MatchedRepos()) {
		return solve.Classification{} // The target belongs to another language.
	}
	subject := cxx.Subject{MatchSet: &t.MatchSet}
	if !t.isExact {
		subject.Qualifier = t.Qualifier
	}
	result := subject.Classify(v, file, use)
	if !inCxx && result.IsUndeclared && (!t.isExact || t.usedIn != "") {
		// The declaration would be in a generated or system header, so only the qualifiers can be compared.
		result.Refers = qualifiersAgree(qualifier, result.Qualifier)
	}
	if result.IsOfUndeclaredType && subject.Qualifier != "" && !v.Within(t.MatchedRepos()) {
		// The header that the repo lacks may declare both the type and the member.
		result.Refers = true
	}
	return result.Classification
}

func qualifiersAgree(a, b string) bool {
	return a == "" || b == "" || symbol.EndsWith(a, b) || symbol.EndsWith(b, a)
}
