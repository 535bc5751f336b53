package source

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tine-search/tine/internal/indexer/source/sourcetest"
)

func TestRefsOpenTheSameAfterResolve(t *testing.T) {
	dir := sourcetest.Bare(t, "r")
	commits := []string{
		sourcetest.Commit(t, dir, "one", "", map[string]string{"a": "1"}),
		sourcetest.Commit(t, dir, "two", "", map[string]string{"a": "2"}),
	}
	sourcetest.Git(t, dir, "", "tag", "-a", "-m", "m", "annotated", "two")
	sourcetest.Git(t, dir, "", "tag", "of-a-tree", "one^{tree}")
	var updates strings.Builder
	for i := range minBatch {
		fmt.Fprintf(&updates, "create refs/heads/b%d %s\n", i, commits[i%2])
	}
	sourcetest.Git(t, dir, updates.String(), "update-ref", "--stdin")

	for _, location := range []string{dir, "file://" + dir} {
		r, err := Locate(t.Context(), location, "r", t.TempDir())
		must(t, err)
		refs, err := r.Refs(t.Context())
		must(t, err)
		must(t, r.Fetch(t.Context(), refs))
		describe := func() (all string) {
			for _, ref := range refs {
				tree, err := r.Open(t.Context(), ref, Options{Name: "r"})
				if err != nil {
					all += fmt.Sprintln(ref.Name, err)
					continue
				}
				t.Cleanup(func() { must(t, tree.Close()) })
				all += fmt.Sprintln(ref.Name, tree.Revision, tree.Fingerprint)
			}
			return all
		}
		want := describe()
		must(t, r.Resolve(t.Context(), refs))
		if got := describe(); got != want || len(r.resolved) == 0 {
			t.Errorf("%s: with %d resolved, got\n%swant\n%s", location, len(r.resolved), got, want)
		}
	}
}
