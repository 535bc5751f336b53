package profile_test

import (
	"testing"

	"github.com/tine-search/tine/internal/lang/cxx/cxxtest"
	"github.com/tine-search/tine/internal/lang/cxx/parser"
	"github.com/tine-search/tine/internal/lang/cxx/sema"
	"github.com/tine-search/tine/router/internal/xref/profile"
)

func TestHeaders(t *testing.T) {
	sources := map[string]*sema.Source{}
	sourceOf := func(header profile.Header) *sema.Source {
		if sources[header.Path] == nil {
			sources[header.Path] = sema.NewSource(header.Path, header.Text)
			sources[header.Path].IsFallback = true
		}
		return sources[header.Path]
	}
	prelude := map[parser.Language][]*sema.Source{}
	for _, header := range profile.CPrelude() {
		prelude[parser.C] = append(prelude[parser.C], sourceOf(header))
	}
	for _, header := range profile.CxxPrelude() {
		prelude[parser.Cxx] = append(prelude[parser.Cxx], sourceOf(header))
	}
	fallback := func(name string) *sema.Source {
		if header, isKnown := profile.Fallback(name); isKnown {
			return sourceOf(header)
		}
		return nil
	}
	cxxtest.Run(t, "testdata/rules/*", cxxtest.Library{Prelude: prelude, Fallback: fallback})
}
