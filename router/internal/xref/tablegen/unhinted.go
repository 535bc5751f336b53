package tablegen

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/lang/detect"
	"github.com/tine-search/tine/internal/lang/symbol"
	td "github.com/tine-search/tine/internal/lang/tablegen"
	"github.com/tine-search/tine/internal/lang/tablegen/lexer"
	"github.com/tine-search/tine/router/internal/xref/solve"
)

const (
	// minPrefix is the shortest start of a name that is searched for.
	minPrefix = 3
	// maxMulticlasses bounds those that one search asks about, and maxEmptyDefms how deep they nest.
	maxMulticlasses = 100
	maxEmptyDefms   = 4
)

// Unhinted is a slower Pasted, for a name that Pasted does not find. It returns a function to run in each view.
func (r *Resolver) Unhinted(ctx context.Context, name string) (func(*solve.View) []Referent, error) {
	starts, err := r.unhintedStarts(ctx, name)
	slices.SortStableFunc(starts, solve.CompareDefs)
	return func(v *solve.View) []Referent { return r.view(v).expandAll(name, starts, false) }, err
}

// unhintedStarts finds the defms that may create a name which no outline has a hint for.
func (r *Resolver) unhintedStarts(ctx context.Context, name string) ([]solve.Def, error) {
	if !lexer.IsWord(name) || len(name) < minPrefix || len(name) > td.MaxNameBytes {
		return nil, nil
	}
	return r.namelessDefms(ctx, name)
}

// namelessDefms finds `defm "" : M<x>` and `defm X : M` where M is in another file, and gives the start of the name.
// It searches for the multiclasses in which a name starts like this one, and then for such defms of those.
func (r *Resolver) namelessDefms(ctx context.Context, name string) (starts []solve.Def, _ error) {
	var prefixes []string
	for end := minPrefix; end <= len(name); end++ {
		prefixes = append(prefixes, name[:end])
	}
	pattern := `\bdefm?[ \t]+"?(?:` + strings.Join(prefixes, "|") + `)\b`
	for round := 0; pattern != "" && round <= maxEmptyDefms; round++ {
		entries, err := r.programs.Lines(ctx, pattern)
		if err != nil {
			return nil, err
		}
		var multiclasses []string
		for _, entry := range entries {
			inner, top := splitDefms(entry)
			multiclasses = append(multiclasses, inner...)
			if round > 0 {
				starts = append(starts, top...)
			}
		}
		slices.Sort(multiclasses)
		multiclasses = slices.Compact(multiclasses)
		pattern = ""
		if len(multiclasses) > 0 && len(multiclasses) <= maxMulticlasses {
			pattern = `\bdefm[ \t]*(?:""|NAME|\w)[ \t]*:[ \t]*(?:` + strings.Join(multiclasses, "|") + `)\b`
		}
	}
	return starts, nil
}

// splitDefms returns the multiclasses that some lines of an entry are in, and the statements on its other lines.
func splitDefms(entry *wire.Entry) (multiclasses []string, top []solve.Def) {
	file := &solve.File{SourceFile: wire.SourceFile{
		FileID: wire.FileID{Path: entry.Key.Path, Blob: entry.Key.Blob}, Repos: entry.Repos,
		Traits: detect.Detect(entry.Key.Path, nil), Syntax: symbol.TableGen,
	}}
	for _, line := range entry.Lines {
		if outer, _, isInside := strings.Cut(line.In, "::"); isInside {
			multiclasses = append(multiclasses, regexp.QuoteMeta(outer))
		} else if len(line.Ranges) > 0 {
			defm := &symbol.Symbol{Kind: symbol.Record, Line: line.Number, Column: line.Offset + line.Ranges[0][0] + 1}
			top = append(top, solve.Def{Symbol: defm, File: file})
		}
	}
	return multiclasses, top
}
