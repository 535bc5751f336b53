package sema

import (
	"cmp"
	"context"
	"path"
	"slices"

	"github.com/tine-search/tine/internal/lang/cxx/parser"
	"github.com/tine-search/tine/internal/lang/cxx/preprocess"
)

// headers adapts an Environment for the preprocessor, and remembers the sources that it gave.
type headers struct {
	Environment
	sources map[*preprocess.File]*Source
}

func (h headers) Find(from *preprocess.File, include preprocess.Include) preprocess.Header {
	source, isAmbiguous := h.Environment.Find(from, include)
	if source == nil {
		return preprocess.Header{}
	}
	h.sources[source.File] = source
	return preprocess.Header{File: source.File, Ambiguous: isAmbiguous, IsSystem: source.IsFallback}
}

// analyze preprocesses and parses a translation unit. It returns nil if the unit lacks what the query requires.
func analyze(ctx context.Context, env Environment, query Query, reach ...preprocess.Reach) (*unit, error) {
	main := query.Main
	language, isSettled := languageOf(main)
	const typicalHeaders = 256
	h := headers{env, make(map[*preprocess.File]*Source, typicalHeaders)}
	h.sources[main.File] = main
	for round := 1; ; round++ {
		config := preprocess.Config{Headers: h, Reach: append([]preprocess.Reach{query.Through}, reach...)}
		config.IsCancelled = func() bool { return ctx.Err() != nil }
		config.OnLarge = func() { env.Reserve(ctx) }
		for _, source := range env.Prelude(language) {
			h.sources[source.File] = source
			config.Prelude = append(config.Prelude, source.File)
		}
		preprocessed := preprocess.Run(main.File, config)
		fetched, err := env.Fetch(ctx)
		switch {
		case err != nil || ctx.Err() != nil:
			return nil, cmp.Or(err, ctx.Err())
		case fetched && round >= maxRounds:
			preprocessed.Truncated = true
			return newUnit(preprocessed, language, h.sources), nil
		case fetched:
		case !isSettled && slices.ContainsFunc(preprocessed.Inclusions, needsCxx):
			language = parser.Cxx
			isSettled = true
		case len(query.Requires) > 0 && !preprocessed.Names(query.Requires):
			return nil, query.finish(ctx, preprocessed, nil)
		default:
			return newUnit(preprocessed, language, h.sources), nil
		}
		preprocessed.Release()
	}
}

func needsCxx(in *preprocess.Inclusion) bool { return in.File.NeedsCxx() }

// IsCxxPath says whether a file's name alone shows that it is C++, and no list that others include.
func IsCxxPath(file string) bool {
	return slices.Contains([]string{".cpp", ".cc", ".cxx", ".c++", ".hpp", ".hh", ".hxx"}, path.Ext(file))
}

// languageOf takes a header for C until it, or one that it includes, turns out to need C++.
func languageOf(main *Source) (language parser.Language, isSettled bool) {
	switch path.Ext(main.Path) {
	case ".c", ".m", ".i", ".cl", ".S", ".sx":
		return parser.C, true
	case ".h", ".inc", ".def":
		if !main.NeedsCxx() {
			return parser.C, false
		}
	}
	return parser.Cxx, true
}
