package engine

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/lang/cxx/cuse"
	"github.com/tine-search/tine/internal/lang/profile"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/router/internal/xref"
	"github.com/tine-search/tine/router/internal/xref/solve"
	"github.com/tine-search/tine/router/internal/xref/spelling"
)

// maxSpellingWindow bounds the part of a line, on each side of the column, in which spellings are sought.
const maxSpellingWindow = 4 << 10

// toolPattern finds the programs that a test's line runs, and its other plain words. %clang_cc1 counts as clang.
var toolPattern = regexp.MustCompile(`(?:^|\s)%?([a-z][a-z\d-]*)`)

// spelledAt returns the target of the spelling at a place in some repos, or nil if the line has none there.
// Without a column it takes the first spelling of the line.
func (s *subject) spelledAt(
	ctx context.Context, file *solve.File, repos *roaring.Bitmap, place api.Subject, allOverloads bool,
) (target *xref.Target, _ error) {
	clip := api.Clip{Bytes: 2 * maxSpellingWindow, Line: place.Line, Byte: place.Column - 1}
	content, err := s.ReadClipped(ctx, s.RepoNames(repos)[0], file.Path, place.Line, place.Line, clip)
	if err != nil {
		if !s.Complete() {
			err = nil // Its slice has gone, which the coverage says.
		}
		return nil, err
	}
	offset := place.Column - 1 - content.Clipped[place.Line].Before
	start := min(max(offset-maxSpellingWindow, 0), len(content.Bytes))
	line := string(content.Bytes[start:min(start+2*maxSpellingWindow, len(content.Bytes))])
	occurrences := spelling.InLine(file.Language, line)
	offset -= start
	if place.Column == 0 && len(occurrences) > 0 {
		offset = occurrences[0].Start
	}
	words := spelling.At(occurrences, offset)
	if len(words) == 0 {
		return target, nil
	}
	if words[0].Notation == profile.Pass {
		// In -passes=licm, the name is not the option around it.
		words = slices.DeleteFunc(words, func(w spelling.Word) bool { return w.Notation != profile.Pass })
	}
	usage := xref.Usage{Path: file.Path}
	if _, command, isRun := strings.Cut(line, profile.RunMark); isRun {
		for _, groups := range toolPattern.FindAllStringSubmatch(command, -1) {
			usage.Tools = append(usage.Tools, groups[1])
		}
	}
	return s.index.Spelled(ctx, words, repos, usage, allOverloads)
}

// isListing says whether a file is IR, in which LLVM's spellings are most of the names.
func isListing(file *solve.File) bool {
	return file.Syntax == symbol.LLVMIR || file.Syntax == symbol.MLIR
}

// targetsInListing is targetsAt for a file of IR. The use, which may be nil, is the word or the declared name there.
func (s *subject) targetsInListing(
	ctx context.Context, file *solve.File, use *cuse.Use, place api.Subject, allOverloads bool,
) (targets []*xref.Target, _ error) {
	outline, err := s.index.Outline(ctx, file)
	if err != nil {
		return nil, err
	}
	isDefinition := func(d symbol.Symbol) bool { return d.Role == symbol.Definition }
	isDefinedHere := use != nil && (use.Form == cuse.Declared || strings.HasPrefix(use.Name, "_Z")) &&
		slices.ContainsFunc(outline.Named(use.Name), isDefinition)
	if use != nil && use.Form == cuse.Declared && place.Column == 0 {
		place.Column = use.Column
	}
	rest := file.Repos
	if !isDefinedHere {
		spelled, err := s.spelledAt(ctx, file, rest, place, allOverloads)
		if err != nil {
			return nil, err
		}
		if spelled != nil && !spelled.Repos.IsEmpty() {
			targets = append(targets, spelled)
			rest = roaring.AndNot(rest, spelled.Repos)
		}
	}
	if use == nil || rest.IsEmpty() {
		return targets, nil
	}
	target, err := s.index.At(ctx, file, use, rest)
	return append(targets, target), err
}

// withSpelledAt gives the repos in which a place's targets are only guesses to the spelling there, if it has one.
func (s *subject) withSpelledAt(
	ctx context.Context, targets []*xref.Target, file *solve.File, place api.Subject, allOverloads bool,
) ([]*xref.Target, error) {
	if len(targets) > 0 && place.Column == 0 {
		return targets, nil
	}
	repos := file.Repos.Clone()
	for _, t := range targets {
		for i := range t.Matches {
			if t.Matches[i].Resolved {
				repos.AndNot(t.Matches[i].Repos)
			}
		}
	}
	if repos.IsEmpty() {
		return targets, nil
	}
	spelled, err := s.spelledAt(ctx, file, repos, place, allOverloads)
	if err != nil || spelled == nil || spelled.Repos.IsEmpty() {
		return targets, err
	}
	for _, t := range targets {
		t.Leave(spelled.Repos)
	}
	return append(slices.DeleteFunc(targets, func(t *xref.Target) bool { return t.Repos.IsEmpty() }), spelled), nil
}
