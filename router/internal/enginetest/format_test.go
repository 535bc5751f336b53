package enginetest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/indexer/ingest"
	"github.com/tine-search/tine/internal/indexer/maintenance"
	"github.com/tine-search/tine/internal/storage/catalog"
)

func TestStoresOfEveryReleasedFormatOpen(t *testing.T) {
	stores, err := filepath.Glob("testdata/format-*")
	check(t, err)
	if len(stores) < catalog.Format {
		t.Fatalf("want a store in testdata for each of the %d formats, and found %q", catalog.Format, stores)
	}
	for _, directory := range stores {
		t.Run(filepath.Base(directory), func(t *testing.T) {
			r := newRig(t, layout{chunkSize: 48})
			check(t, os.CopyFS(r.store.String(), os.DirFS(directory)))
			report, err := maintenance.Verify(t.Context(), r.store, r.files, true)
			if err != nil || !report.OK() {
				t.Fatalf("got %+v, %v", report, err)
			}
			listing, err := os.ReadFile(filepath.Join(directory, goldenListing))
			check(t, err)
			got, want := strings.Split(r.listStore(), "\n"), strings.Split(string(listing), "\n")
			for i := range min(len(got), len(want)) {
				if got[i] != want[i] {
					t.Fatalf("line %d of the listing is now read as\n%s\nand was\n%s", i+1, got[i], want[i])
				}
			}
			r.serve().expectGoldenRepos()

			upstream, _ := goldenRepos()
			r.put(repos{"later": upstream}).apply(ingest.Change{Remove: []string{"later"}}).expectGoldenRepos()
			compacted, err := maintenance.Compact(t.Context(), r.store, r.files, maintenance.CompactOptions{Slices: 4})
			check(t, err)
			r.at.MinGeneration = compacted.Generation
			r.expectGoldenRepos()
		})
	}
}

func (r *rig) expectGoldenRepos() {
	r.t.Helper()
	r.expect("pcode100", "gen/Ops.inc:102:  O«pcode100» = 100,")
	r.expect("repo:fork notin:upstream path:gen/", "gen/Ops.inc:102:  Renamed = 100,")
	r.expect("def:Opcode7 -is:test repo:fork", "gen/Ops.inc:9:  «Opcode7» = 7,")
	r.expect("ref:Shape", "lib/Shape.h:2:struct «Shape» { | lib/Square.cc:3:struct Square : «Shape» {")
	r.expect("area in:comment", "lib/Shape.h:3:  virtual int area() const; // «area» of it")
	r.expect("lang:tablegen /^def/", "Marked.td:1:«def» Marked;")
	r.expect("path:blob OR path:empty", "blob.bin | empty")

	subject := api.Subject{Symbol: "geo::Shape::area"}
	family, err := r.Hierarchy(r.context(), &api.HierarchyRequest{At: r.at, Subject: subject})
	if err != nil || len(family.OverriddenBy) != 1 || family.OverriddenBy[0].Name != "Square::area" {
		r.t.Errorf("got %+v, %v", family, err)
	}
	upstream, fork := goldenRepos()
	for repo, files := range (repos{"upstream": upstream, "fork": fork}) {
		delete(files, "blob.bin")
		for path, want := range files {
			got, err := r.File(r.context(), &api.FileRequest{At: r.at, Repo: repo, Path: path})
			if err != nil || string(got.Bytes) != want {
				r.t.Errorf("%s:%s is %+v, %v", repo, path, got, err)
			}
		}
	}
}
