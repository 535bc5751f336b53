//go:build integration

package enginetest

import (
	"fmt"
	"testing"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/indexer/ingest"
	"github.com/tine-search/tine/internal/indexer/maintenance"
	"github.com/tine-search/tine/internal/indexer/source"
)

func TestCtagsHoldsForItsOwnReposOnly(t *testing.T) {
	files := map[string]string{"lib.rs": "fn lower() {}\n"}
	r := newRig(t, layout{slices: 2})
	index := func(name string, ctags bool) {
		tree := source.Memory(name, files)
		tree.Fingerprint = "the same each time"
		r.apply(ingest.Change{Put: []*source.Tree{tree}, Ctags: ctags})
	}
	expect := func(want string) {
		t.Helper()
		answer, err := r.Definition(t.Context(), &api.DefinitionRequest{At: r.at, Subject: api.Subject{Symbol: "lower"}})
		check(t, err)
		var got []string
		for _, s := range answer.Symbols {
			got = append(got, s.Repos...)
		}
		if fmt.Sprint(got) != want {
			t.Errorf("lower is defined in %v, want %s", got, want)
		}
	}
	index("before", false)
	index("tagged", true)
	index("after", false)
	r.serve()
	expect("[tagged]")

	summary, err := maintenance.Compact(t.Context(), r.store, r.files, maintenance.CompactOptions{Slices: 3})
	check(t, err)
	r.at.MinGeneration = summary.Generation
	expect("[tagged]")

	index("before", true)
	index("tagged", false)
	expect("[before]")
}
