package cxx

// A member with a common name is written in thousands of files, and nearly all mean another. This file rules those out
// by how the name is written, without a translation unit. Only "." and "->" take one to judge.

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/lang/cxx/sema"
	"github.com/tine-search/tine/internal/lang/cxx/token"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/router/internal/xref/solve"
)

const (
	// maxScopeNames bounds the classes that a file is checked for before it is analysed.
	maxScopeNames = 32
	// maxCandidateNames bounds the qualifiers and enclosing classes that are looked up for one file,
	// and maxGraphNames those of a search, with their bases.
	maxCandidateNames = 24
	maxGraphNames     = 4000
)

// A memberFilter is for subjects that are all members of classes or scoped enums.
type memberFilter struct {
	// paths are the files that declare them, and owners their classes.
	paths, owners []string
	// scopes, if set, are the words of which a file needs one for a name that is not after "." or "->" to matter.
	scopes []string
	// isScoped says that they are enumerators of a scoped enum, and isCxx that C cannot name them.
	areEnumerators, isScoped, isCxx bool
	// graph knows which names may stand for an owner or a class below it. It is nil for constructors and destructors.
	graph *baseGraph
}

// newMemberFilter returns nil unless the subjects are all members.
func (r *Resolver) newMemberFilter(ctx context.Context, subjects []*solve.MatchSet) (f *memberFilter, err error) {
	f = &memberFilter{areEnumerators: true, isScoped: true, isCxx: true}
	var types []string
	isSpecial := false
	for _, subject := range subjects {
		// Any other name can be declared again, or used without a declaration, wherever it is needed.
		if subject.NameOnly || len(subject.Matches) == 0 || slices.ContainsFunc(subject.Matches, isNoMember) {
			return nil, nil //nolint:nilnil // Its caller checks for the filter.
		}
		for i := range subject.Matches {
			m := &subject.Matches[i]
			f.paths = append(f.paths, m.File.Path)
			f.owners = append(f.owners, ownerOf(m))
			f.areEnumerators = f.areEnumerators && m.Kind == symbol.Enumerator
			f.isScoped = f.isScoped && f.areEnumerators && m.Flags&symbol.Scoped != 0
			f.isCxx = f.isCxx && (m.Kind == symbol.Method || m.Namespace != "" || m.Flags&symbol.Scoped != 0)
			isSpecial = isSpecial || isConstructor(m) || strings.HasPrefix(m.Name, "~")
			types = append(types, otherScopeOf(m)...)
		}
	}
	f.paths = sortedSet(f.paths)
	f.owners = sortedSet(f.owners)
	roots := sortedSet(slices.Concat(f.owners, types))
	if !isSpecial {
		f.graph = newBaseGraph(roots)
		f.graph.isRough = true
	}
	if f.scopes, err = r.namesBelow(ctx, f.owners, maxScopeNames); f.scopes != nil {
		f.scopes = sortedSet(slices.Concat(f.scopes, types))
	}
	return f, err
}

func sortedSet(names []string) []string { return slices.Compact(slices.Sorted(slices.Values(names))) }

func isNoMember(m solve.Match) bool {
	return m.File.Syntax != symbol.CFamily || !isMember(m.Def) && m.Kind != symbol.Method
}

// otherScopeOf returns the type besides its owner that has a member's name: an enumerator's enum, or a class itself.
func otherScopeOf(m *solve.Match) []string {
	switch {
	case m.Kind == symbol.Class:
		return []string{m.Name}
	case m.Kind != symbol.Enumerator:
		return nil
	case m.Exact != nil && m.Exact.EnumName != "":
		return []string{m.Exact.EnumName}
	case m.Exact == nil && m.Type != "":
		return []string{m.Type}
	}
	return nil
}

// requires returns the base names of the files that declare the members.
func (f *memberFilter) requires() (baseNames []string) {
	for _, file := range f.paths {
		baseNames = append(baseNames, path.Base(file))
	}
	return sortedSet(baseNames)
}

// qualifierOf returns the name before the "::" that a text ends in. It is empty after template arguments.
func qualifierOf(before string) (qualifier string, isQualified bool) {
	rest, isQualified := strings.CutSuffix(strings.TrimRight(before, " \t\r\n"), "::")
	if !isQualified {
		return "", false
	}
	return rest[token.WordStart(rest, len(rest)):], true
}

// dropDeclarations drops the lines whose only occurrence, says the file's outline, defines another field or enumerator.
func (f *memberFilter) dropDeclarations(c *Candidate) {
	if symbol.IsFragment(c.File.Path) || slices.Contains(f.paths, c.File.Path) {
		return
	}
	c.Lines = slices.DeleteFunc(c.Lines, func(line *wire.Line) bool {
		if line.Role != symbol.Definition || len(line.Ranges) != 1 || isLong(line) {
			return false
		}
		_, isQualified := qualifierOf(line.Text[:line.Ranges[0][0]])
		return !isQualified && (line.Kind == symbol.Enumerator || line.Kind == symbol.Field)
	})
}

// needsScope says whether a candidate can refer to a member only if it has one of the scopes, and its lines do not
// show that it has. It is narrow for a file that is not at hand.
func (f *memberFilter) needsScope(c *Candidate) bool {
	isList := symbol.IsFragment(c.File.Path)
	if f.scopes == nil || !f.isCxx && !sema.IsCxxPath(c.File.Path) || slices.Contains(f.paths, c.File.Path) {
		return false
	}
	mayRefer := func(before string) bool {
		qualifier, isQualified := qualifierOf(before)
		before = strings.TrimSpace(before)
		switch {
		case isQualified:
			return slices.Contains(f.scopes, qualifier)
		case isList:
			// Its includer may put it in a class, or define a macro that qualifies an argument.
			return !f.isScoped || before == "" || strings.ContainsAny(before[len(before)-1:], "(,")
		}
		// The line before may end in "." or "->".
		return !f.isScoped && (before == "" || sema.FollowsMemberAccess(before))
	}
	return !slices.ContainsFunc(c.Lines, func(line *wire.Line) bool {
		return isLong(line) || slices.ContainsFunc(line.Ranges, func(at [2]int) bool { return mayRefer(line.Text[:at[0]]) })
	})
}

// namesToClimb returns the qualifiers and enclosing classes by which narrow may rule out all of a candidate.
func (f *memberFilter) namesToClimb(c *Candidate) (names []string) {
	if c.File.Test {
		return nil
	}
	for _, line := range c.Lines {
		for _, at := range line.Ranges {
			qualifier, isQualified := qualifierOf(line.Text[:at[0]])
			switch {
			case isQualified:
				names = append(names, qualifier)
			case sema.FollowsMemberAccess(line.Text[:at[0]]):
				return nil
			case !f.isScoped:
				names = slices.AppendSeq(names, strings.SplitSeq(line.In, "::"))
			}
		}
		if names = sortedSet(names); len(names) > maxCandidateNames || slices.ContainsFunc(names, f.graph.isMarked) {
			return nil
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return !isWord(name) })
}

func isWord(text string) bool { return text != "" && token.WordEnd(text, 0) == len(text) }

// narrow drops the offsets on some lines that cannot matter. It says whether the file can refer to a member even
// without including the member's declaration.
func (f *memberFilter) narrow(source *file, lines []*wire.Line, offsets []int32) (kept []int32, isExempt bool) {
	// In C, a header often relies on what its includers include, and a macro may make any name a member.
	isCxx := !symbol.IsFragment(source.Path) && (sema.IsCxxPath(source.Path) || source.NeedsCxx())
	if !isCxx {
		return offsets, !symbol.IsSource(source.Path) || slices.ContainsFunc(f.owners, source.Mentions)
	}
	isAfterDot := func(offset int32) bool { return sema.FollowsMemberAccess(source.Text[:offset]) }
	// A file that names an owner is read even if an include seems to be missing.
	isExempt = slices.ContainsFunc(f.owners, source.Mentions)
	switch {
	case slices.Contains(f.paths, source.Path) || !slices.ContainsFunc(offsets, not(isAfterDot)):
		return offsets, isExempt
	case !isExempt && f.scopes != nil && !slices.ContainsFunc(f.scopes, source.Mentions):
		return slices.DeleteFunc(offsets, not(isAfterDot)), false
	case f.graph == nil || source.info.Test:
		return offsets, isExempt
	}
	r := reading{memberFilter: f, file: source, lines: lines, bound: map[string]bool{}}
	return slices.DeleteFunc(offsets, func(at int32) bool { return !isAfterDot(at) && r.meansOther(at) }), isExempt
}

// isIrrelevant says whether an includer of a list cannot make a name in it a member's, since neither names a scope.
// The includer's macros may put "." before the name of a field or a method.
func (f *memberFilter) isIrrelevant(includer, list *file) bool {
	if f.scopes == nil || !f.areEnumerators || !symbol.IsFragment(list.Path) || symbol.IsFragment(includer.Path) {
		return false
	}
	return !slices.Contains(f.paths, list.Path) &&
		!slices.ContainsFunc(f.scopes, includer.Mentions) && !slices.ContainsFunc(f.scopes, list.Mentions)
}

func not[T any](test func(T) bool) func(T) bool { return func(value T) bool { return !test(value) } }
