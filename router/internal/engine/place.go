package engine

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/api/pasted"
	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/lang/cxx/cuse"
	"github.com/tine-search/tine/internal/lang/detect"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/router/internal/locate"
	"github.com/tine-search/tine/router/internal/pinned"
	"github.com/tine-search/tine/router/internal/xref"
	"github.com/tine-search/tine/router/internal/xref/cxx"
	"github.com/tine-search/tine/router/internal/xref/solve"
)

// locateSubject picks the likeliest of a subject's places, within a repo that may be empty and a filter.
// It returns that place with the versions of its files or, for a frame without a line, the name of its function.
func (e *Engine) locateSubject(
	ctx context.Context, r *pinned.Request, repo, filter string, places []pasted.Place,
) (api.Subject, []wire.File, error) {
	if _, err := e.newSubject(r, repo, filter); err != nil {
		return api.Subject{}, nil, err
	}
	matches, err := e.findPlaces(ctx, r, places, nil)
	if err != nil {
		return api.Subject{}, nil, err
	}
	m := &matches[max(0, locate.Likeliest(matches))]
	place := api.Subject{Path: m.Path, Line: m.Line, Column: m.Column}
	if m.IsNamed {
		if repo != "" && repo != m.Repo.Name {
			return place, nil, api.Errorf(api.BadRequest,
				"the place is in repo %s, but the repo asked for is %s", m.Repo.Name, repo)
		}
		r.Selected = roaring.And(r.Selected, roaring.BitmapOf(m.Repo.ID))
	}
	switch {
	case m.Line == 0 && m.Function != "":
		return api.Subject{Symbol: m.Function}, nil, nil
	case r.Selected.IsEmpty() || len(m.Files) == 0 && !r.Complete():
		return place, nil, nil
	case m.Note != "" && len(m.Files) > 0:
		return place, nil, api.Errorf(api.NotFound, "%s; the nearest file is %q", m.Note, m.Files[0].Path)
	case m.Note != "":
		return place, nil, api.Errorf(api.NotFound, "%s", m.Note)
	}
	files := slices.DeleteFunc(m.Versions(), func(file wire.File) bool { return !file.Repos.Intersects(r.Selected) })
	if len(files) > maxPlaceFiles {
		return place, nil, api.Errorf(api.OverLimit,
			"%d files end in %q, over the limit of %d: give more of the path, or a repo",
			len(files), m.Path, maxPlaceFiles)
	}
	return place, files, nil
}

func (s *subject) resolvePlace(ctx context.Context, place api.Subject, files []wire.File, allOverloads bool) error {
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
