//go:build integration

package upgrade

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/tine-search/tine/bench/internal/harness"
	"github.com/tine-search/tine/internal/indexer/source/sourcetest"
)

// An upgrade is the two binaries, and a store that the release wrote.
type upgrade struct {
	release, checkout *harness.Tine
	// trees holds the directory of each repo.
	trees map[string]string
	store string
	// These are the URLs of a single process of each version on the store. The versions resolve C++ differently,
	// so each is the reference for the routers of its own.
	releasedReference, newReference string
}

func TestUpgrade(t *testing.T) {
	u := &upgrade{release: buildRelease(t), checkout: buildCheckout(t), trees: writeTrees(t), store: t.TempDir()}
	run(t, u.release, u.store, "index", "--slices", "8", u.trees["upstream"])
	run(t, u.release, u.store, "index", u.trees["fork"], u.trees["vendor"])
	u.releasedReference = serve(t, u.release, u.store)
	u.newReference = serve(t, u.checkout, u.store)

	t.Run("what resolves no name is answered as by the release", func(t *testing.T) {
		comparison{plainDiffs: true}.expectSameFor(t, textRequests, u.newReference, u.releasedReference)
	})
	t.Run("new shards", func(t *testing.T) { u.testCluster(t, u.checkout, u.checkout) })
	t.Run("released shards", func(t *testing.T) { u.testCluster(t, u.release, u.release) })
	t.Run("one shard of each", func(t *testing.T) { u.testCluster(t, u.release, u.checkout) })
	t.Run("a history process joins released nodes", u.testHistoryMember)
	t.Run("a writer is rolled back", u.testWriterRollback)
	t.Run("the store is upgraded", u.testStoreUpgrade)
	t.Run("a new store", u.testNewStore)
	t.Run("a newer format", u.testNewerFormat)
}

// writeTrees returns the directory of each repo.
func writeTrees(t *testing.T) map[string]string {
	archive, err := txtar.ParseFile("testdata/repos.txtar")
	check(t, err)
	own := map[string]map[string]string{"upstream": {"logo.bin": "\x00"}, "fork": {}, "vendor": {}}
	for _, file := range archive.Files {
		repo, path, _ := strings.Cut(file.Name, "/")
		own[repo][path] = string(file.Data)
	}
	// These reach every slice, and fill several pages.
	for i := range 40 {
		path := fmt.Sprintf("%s/Use%d.cpp", []string{"lib/geo", "lib/io", "tools", "test"}[i%4], i)
		own["upstream"][path] = fmt.Sprintf("#include \"geo/Shape.h\"\nint use%d(geo::Default d, geo::Square s) {\n"+
			"  return d.area() +\n    s.area();\n}\n", i)
	}
	trees := map[string]string{}
	for repo := range own {
		files := maps.Clone(own["upstream"])
		maps.Copy(files, own[repo])
		trees[repo] = sourcetest.Write(t, filepath.Join(t.TempDir(), repo), files)
	}
	return trees
}

// testCluster puts a router of each version in front of the shards.
func (u *upgrade) testCluster(t *testing.T, shards ...*harness.Tine) {
	c := &cluster{t: t, store: u.store}
	for _, tine := range shards {
		c.addShard(tine)
	}
	releasedRouter := c.addRouter(u.release)
	newRouter := c.addRouter(u.checkout)

	t.Run("released router", func(t *testing.T) { comparison{}.expectSame(t, releasedRouter, u.releasedReference) })
	t.Run("new router", func(t *testing.T) {
		// A released shard cannot be asked for references in order of proximity, or for the headings of hunks.
		hasReleased := slices.Contains(shards, u.release)
		same := comparison{anyReferenceOrder: hasReleased, plainDiffs: hasReleased}
		if !hasReleased {
			same.expectSameFor(t, forkRequests, newRouter, u.newReference)
		}
		same.expectSame(t, newRouter, u.newReference)
		same.expectSameFor(t, newRequests, newRouter, u.newReference)
	})
	t.Run("a search's cursor passes between routers", func(t *testing.T) {
		const request = "search?q=area&limit=7"
		got := comparison{}.answer(t, request, releasedRouter, newRouter)
		want := comparison{}.answer(t, request, u.releasedReference)
		if len(want) < 3 || !slices.Equal(got, want) {
			t.Errorf("got the pages\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
		}
	})
}

// testWriterRollback lets the two versions take turns with one store, which must end up as good as the release's own.
func (u *upgrade) testWriterRollback(t *testing.T) {
	store := t.TempDir()
	run(t, u.release, store, "index", "--slices", "4", u.trees["upstream"])
	run(t, u.checkout, store, "index", "--name", "short-lived", u.trees["vendor"])
	run(t, u.checkout, store, "compact", "--slices", "8")
	run(t, u.checkout, store, "gc", "--retain", "0")
	run(t, u.checkout, store, "index", u.trees["fork"])

	run(t, u.release, store, "verify", "--all")
	run(t, u.release, store, "index", u.trees["vendor"])
	run(t, u.release, store, "remove", "short-lived")
	comparison{anyGeneration: true}.expectSame(t, serve(t, u.release, store), u.releasedReference)

	run(t, u.release, store, "compact")
	run(t, u.release, store, "gc", "--retain", "0")
	run(t, u.checkout, store, "verify", "--all")
	comparison{anyGeneration: true}.expectSame(t, serve(t, u.checkout, store), u.newReference)
}
