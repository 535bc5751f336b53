package engine

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/internal/query"
	"github.com/tine-search/tine/router/internal/xref"
	"github.com/tine-search/tine/router/internal/xref/cxx"
	"github.com/tine-search/tine/router/internal/xref/solve"
)

const (
	// maxDefiningFiles bounds the files that come first because they define the subject.
	maxDefiningFiles = 24
	// maxPathListBytes bounds the list of paths in a tier.
	maxPathListBytes = 4 << 10
)

var (
	// listingLanguages are the IR and assembly of tests. They are most of a compiler's text,
	// and never name a symbol of its source.
	listingLanguages = []string{"LLVM", "MIR", "MLIR", "Assembly"}
)

// proximity returns the files that can use the subject, in tiers, nearest first:
//
//  1. the files that define it;
//  2. in the first of those files' top directory, the directories named as its own is (so lib/IR for include/IR);
//  3. the rest of that top directory, without tests and generated files;
//  4. all other files.
//
// Shards know only the bare name, and a common name has thousands of uses of other symbols, most of them far away.
// Cursors hold the number of a tier, so a change to the tiers must also change the query hash.
func (s *subject) proximity(byPath bool) wire.Proximity {
	scope := s.scope()
	defining := s.definingFiles()
	if byPath || len(defining) == 0 || s.isSpelled() {
		return wire.Proximity{scope}
	}
	directory := path.Dir(defining[0])
	top, _, isNested := strings.Cut(directory, "/")
	// Only a C or TableGen symbol that any file may use has the middle tiers.
	if !isNested || scope.ExceptLanguages == nil {
		return wire.Proximity{{Paths: defining}, scope}
	}
	project := scope
	project.Prefix = top + "/"
	project.ExceptTests = true
	project.ExceptGenerated = true
	nearby := project
	nearby.Directory = path.Base(directory)
	return wire.Proximity{{Paths: defining}, nearby, project, scope}
}

// definingFiles returns the files that define the subject, or declare it if it is not a type, unless they are many.
func (s *subject) definingFiles() (paths []string) {
	for _, target := range s.targets {
		for i := range target.Matches {
			m := &target.Matches[i]
			isForwardDeclaration := m.Role != symbol.Definition && m.Entity.Category == symbol.Class
			if isForwardDeclaration || slices.Contains(paths, m.File.Path) {
				continue
			}
			paths = append(paths, m.File.Path)
			if len(paths) > maxDefiningFiles || target.NameOnly {
				return nil
			}
		}
	}
	if isTooLong(wire.FileSet{Paths: paths}) {
		return nil
	}
	return paths
}

// scope returns the files that can use the subject.
func (s *subject) scope() wire.FileSet {
	isInOtherLanguage := func(m solve.Match) bool {
		return m.File.Syntax != symbol.CFamily && m.File.Syntax != symbol.TableGen
	}
	for _, target := range s.targets {
		if target.NameOnly || slices.ContainsFunc(target.Matches, isInOtherLanguage) {
			return wire.FileSet{}
		}
	}
	if s.privacy != nil {
		return wire.FileSet{Paths: s.privacy.Paths}
	}
	if s.isSpelled() {
		return wire.FileSet{}
	}
	if s.isMacro() {
		// Assembly that goes through the preprocessor uses macros.
		return wire.FileSet{ExceptLanguages: listingLanguages[:len(listingLanguages)-1]}
	}
	return wire.FileSet{ExceptLanguages: listingLanguages}
}

func (s *subject) isMacro() bool {
	return slices.ContainsFunc(s.targets, func(t *xref.Target) bool {
		return !t.NameOnly && slices.ContainsFunc(t.Matches, func(m solve.Match) bool { return m.Kind == symbol.Macro })
	})
}

// findPrivateFiles must run before a search for references.
func (s *subject) findPrivateFiles(ctx context.Context) error {
	privacy := &cxx.Privacy{}
	s.privacy = nil
	for _, target := range s.targets {
		if isPrivate, err := target.AddPrivate(ctx, privacy); !isPrivate {
			return err
		}
	}
	if len(privacy.Paths) > 0 {
		s.privacy = privacy
	}
	return nil
}

// isTooLong applies maxPathListBytes. It counts the bytes that the list takes as path: filters, as the routers
// from before wire.ProtocolReferences do, so that all routers choose the same tiers and can share cursors.
func isTooLong(set wire.FileSet) bool {
	const separator = len(" OR ")
	size := -separator
	for _, file := range set.Paths {
		size += separator + len(query.ExactPath(file))
	}
	return size >= maxPathListBytes
}
