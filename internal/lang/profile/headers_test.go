package profile_test

import (
	"testing"

	"github.com/tine-search/tine/internal/lang/cxx/cxxtest"
	"github.com/tine-search/tine/internal/lang/cxx/parser"
	"github.com/tine-search/tine/internal/lang/cxx/sema"
	"github.com/tine-search/tine/internal/lang/profile"
)

func TestHeaders(t *testing.T) {
	sources := map[string]*sema.Source{}
	prelude := map[parser.Language][]*sema.Source{
		parser.C: profile.Prelude(parser.C), parser.Cxx: profile.Prelude(parser.Cxx),
	}
	fallback := func(name string) *sema.Source {
		header, isKnown := profile.Fallback(name)
		if isKnown && sources[header.Path] == nil {
			sources[header.Path] = header.Source()
		}
		return sources[header.Path]
	}
	cxxtest.Run(t, "testdata/rules/*", cxxtest.Library{Prelude: prelude, Fallback: fallback})
}
