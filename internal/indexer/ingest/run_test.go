package ingest_test

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/tine-search/tine/internal/indexer/ingest"
	"github.com/tine-search/tine/internal/indexer/maintenance"
	"github.com/tine-search/tine/internal/indexer/source"
	"github.com/tine-search/tine/internal/indexer/source/sourcetest"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/internal/storage/catalog"
	"github.com/tine-search/tine/internal/storage/outline"
	"github.com/tine-search/tine/internal/storage/segment"
	"github.com/tine-search/tine/internal/storage/slice"
)

func TestAForkStoresOnlyWhatItChanges(t *testing.T) {
	f := newFixture(t)
	first := f.index(repos{"up": fork("up")})
	second := f.index(repos{"down": fork("down")})
	if second.BytesNew == 0 || second.BytesNew > first.BytesNew/5 {
		t.Errorf("the fork has %d new bytes, its upstream %d", second.BytesNew, first.BytesNew)
	}
	if again := f.index(repos{"down": fork("down")}); again.Committed || again.Generation != 2 || !again.Repos[0].Unchanged {
		t.Errorf("an unchanged repo gave %+v", again)
	}
	f.expect(repos{"up": fork("up"), "down": fork("down")})

	f.run(ingest.Change{Remove: []string{"up"}})
	f.index(repos{"up": {"only": "one\n"}})
	f.expect(repos{"up": {"only": "one\n"}, "down": fork("down")})
	if id := f.latest().Repo("up").ID; id != 2 {
		t.Errorf("the repo that came back has id %d, which was used before", id)
	}
}

func TestGitBlobsThatTheStoreHasAreNotRead(t *testing.T) {
	f := newFixture(t)
	dir := sourcetest.Bare(t, "repo.git")
	commit := func(files tree, options source.Options) *ingest.Summary {
		options.Name, options.Revision = "repo", sourcetest.Commit(t, dir, "main", "", files)
		opened := must(source.Open(t.Context(), dir, options))
		defer func() { _ = opened.Close() }()
		return f.run(ingest.Change{Put: []*source.Tree{opened}, Slices: 2})
	}
	commit(fork("old"), source.Options{})
	if summary := commit(fork("new"), source.Options{}); summary.FilesRead != 2 {
		t.Errorf("read %d files for a commit of two", summary.FilesRead)
	}
	f.expect(repos{"repo": fork("new")})
	if summary := commit(fork("new"), source.Options{Prefix: "moved/"}); summary.FilesRead != 0 || !summary.Committed {
		t.Errorf("moving the tree gave %+v", summary)
	}
}

func TestManyUpdatesKeepSegmentsAndDeltasFew(t *testing.T) {
	f := newFixture(t)
	want := repos{"up": fork("up")}
	f.index(want)
	for i := range 30 {
		name := fmt.Sprint("branch", i%5)
		want[name] = fork(fmt.Sprint("edit", i))
		f.index(repos{name: want[name]})
	}
	f.expect(want)
	definers := 0
	for _, stored := range f.latest().Slices {
		if len(stored.Segments) > 12 || len(stored.Tables) > 17 {
			t.Errorf("a slice has %d segments and %d tables", len(stored.Segments), len(stored.Tables))
		}
		opened := must(slice.NewSegmentCache(f.files).Open(t.Context(), stored))
		err := opened.Names(segment.ExactName("edit3_0"), func(_ symbol.Posting, blob uint32) bool {
			var outline outline.Reader
			if opened.Outline(blob, &outline) == nil {
				definers += len(outline.Named("edit3_0"))
			}
			return true
		})
		if opened.Close(); err != nil {
			t.Fatal(err)
		}
	}
	if definers != 1 {
		t.Errorf("after the merges, a name leads to %d definitions", definers)
	}
}

func TestAFileLargerThanASegment(t *testing.T) {
	var text strings.Builder
	for i := range 70000 {
		fmt.Fprintln(&text, i)
	}
	f := newFixture(t)
	want := repos{"a": {"numbers": text.String()}}
	change := changeOf(want)
	change.Slices = 1
	change.ChunkSize = 1
	f.beforeCommit(func() { f.rival().run(ingest.Change{Put: changeOf(repos{"b": fork("b")}).Put, Slices: 1}) })
	f.run(change)
	want["b"] = fork("b")
	f.expect(want)
}

func TestAWriterThatLosesAppliesItsChangeToTheWinner(t *testing.T) {
	for name, c := range map[string]struct {
		race func(rival *fixture)
		adds repos
	}{
		"an indexer":         {func(r *fixture) { r.index(repos{"other": fork("other")}) }, repos{"other": fork("other")}},
		"the same content":   {func(r *fixture) { r.index(repos{"other": fork("mine")}) }, repos{"other": fork("mine")}},
		"the same name":      {func(r *fixture) { r.index(repos{"mine": fork("theirs")}) }, nil},
		"a compaction":       {func(r *fixture) { r.compact(0) }, nil},
		"a change of slices": {func(r *fixture) { r.compact(3) }, nil},
		"gc":                 {func(r *fixture) { must(maintenance.Run(r.t.Context(), r, 0)) }, nil},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.index(repos{"up": fork("older")})
			f.index(repos{"up": fork("up")})
			f.beforeCommit(func() { c.race(f.rival()) })
			if summary := f.index(repos{"mine": fork("mine")}); summary.Generation != 4 {
				t.Errorf("committed generation %d, not the one after the winner's", summary.Generation)
			}
			want := repos{"up": fork("up"), "mine": fork("mine")}
			maps.Copy(want, c.adds)
			f.expect(want)
		})
	}
}

func TestAFullDiskLeavesTheStoreAsItWas(t *testing.T) {
	f := newFixture(t)
	f.index(repos{"up": fork("up")})
	before := f.objects()
	for failAt := 0; ; failAt++ {
		writes := 0
		f.before = func(string) error {
			if writes++; writes == failAt+1 {
				return syscall.ENOSPC
			}
			return nil
		}
		_, err := ingest.Run(t.Context(), f, f.files, changeOf(repos{"down": fork("down")}))
		if err == nil && failAt > 3 {
			return
		}
		if !errors.Is(err, syscall.ENOSPC) || !slices.Equal(f.objects(), before) || f.latest().Number != 1 {
			t.Fatalf("failing write %d gave %v and left %d objects of %d", failAt, err, len(f.objects()), len(before))
		}
	}
}

func TestBadChangesNameTheirCause(t *testing.T) {
	f := newFixture(t)
	twice := changeOf(repos{"a": nil})
	twice.Put = append(twice.Put, twice.Put[0])
	unreadable := changeOf(repos{"a": fork("a")})
	unreadable.Put[0].Read = func(*source.File, []byte) ([]byte, error) { return nil, errors.New("git died") }
	for want, change := range map[string]ingest.Change{
		"repo a: two sources have this name": twice,
		"repo a: git died":                   unreadable,
		"no such repo":                       {Remove: []string{"a"}},
		"from 1 to 4096 slices":              {Slices: catalog.MaxSlices + 1},
	} {
		if _, err := ingest.Run(t.Context(), f, f.files, change); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if f.latest().Number != 0 || len(f.objects()) > 0 {
		t.Error("the store has changed")
	}
}

func TestASeriesOfRunsMergesItsSegmentsOnce(t *testing.T) {
	f := newFixture(t)
	large := make(tree)
	for i := range 2000 {
		large[fmt.Sprint("file", i)] = fmt.Sprintln(i)
	}
	f.index(repos{"up": large})
	const runs = 6
	for i := range runs {
		change := changeOf(repos{fmt.Sprint("branch", i): {"edited": fmt.Sprintln("edit", i)}})
		change.DeferMerge = i < runs-1
		f.run(change)
		want := i + 2
		if !change.DeferMerge {
			want = 3
		}
		if got := len(f.latest().Slices[catalog.SliceOf("edited", 2)].Segments); got != want {
			t.Errorf("run %d leaves %d segments, want %d", i, got, want)
		}
	}
}
