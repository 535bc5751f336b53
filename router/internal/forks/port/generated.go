package port

import (
	"cmp"
	"path"
	"slices"

	"github.com/tine-search/tine/internal/lang/cxx/include"
	"github.com/tine-search/tine/internal/lang/cxx/sema"
	"github.com/tine-search/tine/internal/lang/cxx/token"
	"github.com/tine-search/tine/internal/lang/symbol"
)

// A declaration that moves into a generated header looks removed, since the index lacks that header.

// generatedBy returns the missing header that onto includes where the base declared something, or "".
func (c *comparison) generatedBy(subject *sema.Declaration, current *sema.Check) string {
	declaredIn := siteOf(subject).File
	homes := []string{path.Base(declaredIn.Path)}
	if current.Class != nil {
		homes = append(homes, path.Base(siteOf(current.Class).File.Path))
	}
	for _, gap := range c.newUnit.Gaps {
		isNear := slices.Contains(homes, path.Base(gap.File.Path)) || include.BaseName(gap.Header) == homes[0]
		wasMissing := func(other sema.Gap) bool { return other.Header == gap.Header && other.File == declaredIn }
		mayDeclare := !gap.InEnum || subject.Kind == symbol.Enumerator
		if isNear && mayDeclare && !c.isOwnGap(gap) && !slices.ContainsFunc(c.oldUnit.Gaps, wasMissing) {
			return gap.Header
		}
	}
	return ""
}

// isOwnGap is true for a header that your own code includes in vain. That has been removed, not generated.
func (c *comparison) isOwnGap(gap sema.Gap) bool {
	return c.overlay.byNewPath[gap.File.Path].hasAfterwards(gap.Offset)
}

// generatedElsewhere is for a type that no header of onto declares, though its old header goes on using it.
// It returns the likeliest of the headers that are newly missing, or "".
func (c *comparison) generatedElsewhere(subject *sema.Declaration) string {
	declaredIn := siteOf(subject).File.Path
	if !isTag(subject) || subject.IsMember || !hasIdentifier(c.newUnit.Paths[declaredIn], subject.OwnName) {
		return ""
	}
	wasMissing := map[string]bool{}
	for _, gap := range c.oldUnit.Gaps {
		wasMissing[gap.Header] = true
	}
	gaps := slices.DeleteFunc(slices.Clone(c.newUnit.Gaps), func(gap sema.Gap) bool {
		return wasMissing[gap.Header] || gap.InEnum || c.isOwnGap(gap)
	})
	if len(gaps) == 0 {
		return ""
	}
	return slices.MaxFunc(gaps, func(a, b sema.Gap) int {
		return cmp.Compare(similarity(a.Header, declaredIn), similarity(b.Header, declaredIn))
	}).Header
}

// hasIdentifier leaves out comments and strings. The file may be nil.
func hasIdentifier(file *token.File, name string) bool {
	if file == nil {
		return false
	}
	lexer := token.NewLexer(file, 0, int32(len(file.Text)))
	for t := lexer.Next(); t.Kind != token.EOF; t = lexer.Next() {
		if t.Text == name {
			return true
		}
	}
	return false
}
