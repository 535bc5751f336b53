package engine

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/lang/cxx/cuse"
	"github.com/tine-search/tine/internal/lang/detect"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/router/internal/xref"
	"github.com/tine-search/tine/router/internal/xref/cxx"
	"github.com/tine-search/tine/router/internal/xref/solve"
)

// filesAt returns the versions of the file that a path, or the end of one, names.
// A compiler may print more of a path than the repo has, so what stands before the longest known end is dropped.
func (s *subject) filesAt(ctx context.Context, path string) ([]wire.File, error) {
	files, err := s.List(ctx, wire.ListEnding, path[strings.LastIndexByte(path, '/')+1:])
	if err != nil {
		return nil, err
	}
	endsIn := func(long, short string) bool { return long == short || strings.HasSuffix(long, "/"+short) }
	bare := path
	for strings.HasPrefix(bare, "./") || strings.HasPrefix(bare, "../") {
		_, bare, _ = strings.Cut(bare, "/")
	}
	longest := 0
	for _, file := range files {
		if endsIn(bare, file.Path) {
			longest = max(longest, len(file.Path))
		}
	}
	isWhole := longest == len(bare)
	hasEnding := slices.ContainsFunc(files, func(file wire.File) bool { return endsIn(file.Path, bare) })
	files = slices.DeleteFunc(files, func(file wire.File) bool {
		if hasEnding && !isWhole {
			return !endsIn(file.Path, bare)
		}
		return len(file.Path) != longest || !endsIn(bare, file.Path)
	})
	repo, _, hasColon := strings.Cut(path, ":")
	switch {
	case len(files) > maxPlaceFiles:
		return nil, api.Errorf(api.OverLimit,
			"%d files end in %q, over the limit of %d: give more of the path, or a repo",
			len(files), path, maxPlaceFiles)
	case len(files) > 0 || !s.Complete():
		return files, nil
	case hasColon:
		_, err := s.Repo(repo)
		return nil, cmp.Or[error](err, api.Errorf(api.NotFound, "no path ends in %q", path))
	}
	return nil, api.Errorf(api.NotFound, "no path ends in %q", path)
}

func (s *subject) resolvePlace(ctx context.Context, place api.Subject, allOverloads bool) error {
	files, err := s.filesAt(ctx, place.Path)
	if err != nil {
		return err
	}
	var asked []wire.Inspection
	for _, file := range files {
		if place.Line <= file.Lines {
			id := wire.FileID{Path: file.Path, Blob: file.Blob}
			inspection := wire.Inspection{FileID: id}
			if detect.SyntaxOf(file.Language) != symbol.CFamily {
				inspection.Outline = true
				inspection.UseLines = []int{place.Line}
			}
			asked = append(asked, inspection)
		}
	}
	if len(asked) == 0 && len(files) > 0 {
		return api.Errorf(api.NotFound, "%q has no line %d", place.Path, place.Line)
	}
	slices.SortFunc(asked, func(a, b wire.Inspection) int {
		return cmp.Or(strings.Compare(a.Path, b.Path), slices.Compare(a.Blob[:], b.Blob[:]))
	})
	inspected, err := s.index.Inspect(ctx, asked)
	if err != nil {
		return err
	}
	for i := range inspected {
		if inspected[i].File.Repos == nil {
			continue
		}
		targets, err := s.targetsAt(ctx, &inspected[i], place, allOverloads)
		if err != nil {
			return err
		}
		s.targets = append(s.targets, targets...)
	}
	return nil
}

// targetsAt returns what a place means in one version of a file.
func (s *subject) targetsAt(
	ctx context.Context, inspected *wire.Inspected, place api.Subject, allOverloads bool,
) (targets []*xref.Target, err error) {
	file := &solve.File{SourceFile: inspected.File}
	if cxx.Handles(file) {
		if targets, err = s.index.AtCxx(ctx, file, place.Line, place.Column, allOverloads); err != nil {
			return nil, err
		}
	}
	if file.Syntax != symbol.CFamily && targets == nil {
		use, err := s.useIn(ctx, file, inspected.Uses, place)
		if err != nil {
			return nil, err
		}
		if isListing(file) {
			return s.targetsInListing(ctx, file, use, place, allOverloads)
		}
		if use != nil {
			target, err := s.index.At(ctx, file, use, file.Repos)
			return []*xref.Target{target}, err
		}
	}
	return s.withSpelledAt(ctx, targets, file, place, allOverloads)
}

// useIn returns the name at a place in a file that is not C or C++, or nil.
func (s *subject) useIn(ctx context.Context, file *solve.File, uses []cuse.Use, place api.Subject) (*cuse.Use, error) {
	outline, err := s.index.Outline(ctx, file)
	if err != nil {
		return nil, err
	}
	// Some declared names are not words, so only the outline has them.
	var declared []cuse.Use
	for _, d := range outline.OnLine(place.Line) {
		// Past its start, a pasted name such as R#i is made of other names.
		if d.Flags&symbol.Unnamed == 0 && (place.Column <= d.Column || !strings.Contains(d.Name, "#")) {
			declared = append(declared, declarationOf(&d))
		}
	}
	return useAt(slices.Concat(declared, uses), place.Column), nil
}

// declarationOf returns the use that declares a symbol.
func declarationOf(s *symbol.Symbol) cuse.Use {
	return cuse.Use{Name: s.Name, Line: s.Line, Column: s.Column, Form: cuse.Declared, Arguments: cuse.NotCalled}
}

// useAt picks the name at a column.
// Without a column it picks what the line declares, or else the first thing that it calls or names.
func useAt(uses []cuse.Use, column int) *cuse.Use {
	preferences := []func(cuse.Use) bool{
		func(u cuse.Use) bool { return u.Form == cuse.Declared },
		func(u cuse.Use) bool { return u.Form == cuse.Plain && u.Arguments != cuse.NotCalled },
		func(u cuse.Use) bool { return u.Form != cuse.Local && u.Form != cuse.Qualifying },
		func(cuse.Use) bool { return true },
	}
	if column > 0 {
		preferences = []func(cuse.Use) bool{
			func(u cuse.Use) bool { return u.Column <= column && column < u.Column+len(u.Name) },
			// An editor's cursor stands after the word that was typed.
			func(u cuse.Use) bool { return column == u.Column+len(u.Name) },
		}
	}
	for _, isWanted := range preferences {
		if i := slices.IndexFunc(uses, isWanted); i >= 0 {
			return &uses[i]
		}
	}
	return nil
}
