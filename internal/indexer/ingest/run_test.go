package ingest_test

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/tine-search/tine/internal/indexer/indexertest"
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
	f := indexertest.New(t)
	first := f.Index(repos{"up": indexertest.Fork("up")})
	second := f.Index(repos{"down": indexertest.Fork("down")})
	if second.BytesNew == 0 || second.BytesNew > first.BytesNew/5 {
		t.Errorf("the fork has %d new bytes, its upstream %d", second.BytesNew, first.BytesNew)
	}
	again := f.Index(repos{"down": indexertest.Fork("down")})
	if again.Committed || again.Generation != 2 || !again.Repos[0].Unchanged {
		t.Errorf("an unchanged repo gave %+v", again)
	}
	f.Expect(repos{"up": indexertest.Fork("up"), "down": indexertest.Fork("down")})

	f.Run(ingest.Change{Remove: []string{"up"}})
	f.Index(repos{"up": {"only": "one\n"}})
	f.Expect(repos{"up": {"only": "one\n"}, "down": indexertest.Fork("down")})
	if id := f.Latest().Repo("up").ID; id != 2 {
		t.Errorf("the repo that came back has id %d, which was used before", id)
	}
}

func TestGitBlobsThatTheStoreHasAreNotRead(t *testing.T) {
	f := indexertest.New(t)
	dir := sourcetest.Bare(t, "repo.git")
	commit := func(files tree, options source.Options) *ingest.Summary {
		options.Name = "repo"
		options.Revision = sourcetest.Commit(t, dir, "main", "", files)
		opened := must(source.Open(t.Context(), dir, options))
		defer func() { _ = opened.Close() }()
		return f.Run(ingest.Change{Put: []*source.Tree{opened}, Slices: 2})
	}
	commit(indexertest.Fork("old"), source.Options{})
	if summary := commit(indexertest.Fork("new"), source.Options{}); summary.FilesRead != 2 {
		t.Errorf("read %d files for a commit of two", summary.FilesRead)
	}
	f.Expect(repos{"repo": indexertest.Fork("new")})
	summary := commit(indexertest.Fork("new"), source.Options{Prefix: "moved/"})
	if summary.FilesRead != 0 || !summary.Committed {
		t.Errorf("moving the tree gave %+v", summary)
	}
}

func TestManyUpdatesKeepSegmentsAndDeltasFew(t *testing.T) {
	f := indexertest.New(t)
	want := repos{"up": indexertest.Fork("up")}
	f.Index(want)
	for i := range 30 {
		name := fmt.Sprint("branch", i%5)
		want[name] = indexertest.Fork(fmt.Sprint("edit", i))
		f.Index(repos{name: want[name]})
	}
	f.Expect(want)
	definitions := 0
	for _, stored := range f.Latest().Slices {
		if len(stored.Segments) > 12 || len(stored.Tables) > 17 {
			t.Errorf("a slice has %d segments and %d tables", len(stored.Segments), len(stored.Tables))
		}
		opened := must(slice.NewSegmentCache(f.Files).Open(t.Context(), stored))
		err := opened.Names(segment.ExactName("edit3_0"), func(_ symbol.Posting, blob uint32) bool {
			var reader outline.Reader
			if opened.Outline(blob, &reader) == nil {
				definitions += len(reader.Named("edit3_0"))
			}
			return true
		})
		opened.Close()
		if err != nil {
			t.Fatal(err)
		}
	}
	if definitions != 1 {
		t.Errorf("after the merges, a name leads to %d definitions", definitions)
	}
}

func TestAFileLargerThanASegment(t *testing.T) {
	var text strings.Builder
	for i := range 70000 {
		fmt.Fprintln(&text, i)
	}
	f := indexertest.New(t)
	want := repos{"a": {"numbers": text.String()}}
	change := indexertest.ChangeOf(want)
	change.Slices = 1
	change.ChunkSize = 1
	f.BeforeCommit(func() {
		f.Rival().Run(ingest.Change{Put: indexertest.ChangeOf(repos{"b": indexertest.Fork("b")}).Put, Slices: 1})
	})
	f.Run(change)
	want["b"] = indexertest.Fork("b")
	f.Expect(want)
}

func TestAWriterThatLosesAppliesItsChangeToTheWinner(t *testing.T) {
	different := repos{"other": indexertest.Fork("other")}
	same := repos{"other": indexertest.Fork("mine")}
	for name, c := range map[string]struct {
		race func(rival *fixture)
		adds repos
	}{
		"an indexer":         {func(r *fixture) { r.Index(different) }, different},
		"the same content":   {func(r *fixture) { r.Index(same) }, same},
		"the same name":      {func(r *fixture) { r.Index(repos{"mine": indexertest.Fork("theirs")}) }, nil},
		"a compaction":       {func(r *fixture) { r.Compact(0) }, nil},
		"a change of slices": {func(r *fixture) { r.Compact(3) }, nil},
		"gc":                 {func(r *fixture) { must(maintenance.GC(r.T.Context(), r, 0)) }, nil},
	} {
		t.Run(name, func(t *testing.T) {
			f := indexertest.New(t)
			f.Index(repos{"up": indexertest.Fork("older")})
			f.Index(repos{"up": indexertest.Fork("up")})
			f.BeforeCommit(func() { c.race(f.Rival()) })
			if summary := f.Index(repos{"mine": indexertest.Fork("mine")}); summary.Generation != 4 {
				t.Errorf("committed generation %d, not the one after the winner's", summary.Generation)
			}
			want := repos{"up": indexertest.Fork("up"), "mine": indexertest.Fork("mine")}
			maps.Copy(want, c.adds)
			f.Expect(want)
		})
	}
}

func TestAFullDiskLeavesTheStoreAsItWas(t *testing.T) {
	f := indexertest.New(t)
	f.Index(repos{"up": indexertest.Fork("up")})
	before := f.Objects()
	for failAt := 0; ; failAt++ {
		writes := 0
		f.Before = func(string) error {
			writes++
			if writes == failAt+1 {
				return syscall.ENOSPC
			}
			return nil
		}
		_, err := ingest.Run(t.Context(), f, f.Files, indexertest.ChangeOf(repos{"down": indexertest.Fork("down")}))
		if err == nil && failAt > 3 {
			return
		}
		if !errors.Is(err, syscall.ENOSPC) || !slices.Equal(f.Objects(), before) || f.Latest().Number != 1 {
			t.Fatalf("failing write %d gave %v and left %d objects of %d", failAt, err, len(f.Objects()), len(before))
		}
	}
}

func TestBadChangesNameTheirCause(t *testing.T) {
	f := indexertest.New(t)
	twice := indexertest.ChangeOf(repos{"a": nil})
	twice.Put = append(twice.Put, twice.Put[0])
	unreadable := indexertest.ChangeOf(repos{"a": indexertest.Fork("a")})
	unreadable.Put[0].Read = func(*source.File, []byte) ([]byte, error) { return nil, errors.New("git died") }
	for want, change := range map[string]ingest.Change{
		"repo a: two sources have this name": twice,
		"repo a: git died":                   unreadable,
		"no such repo":                       {Remove: []string{"a"}},
		"from 1 to 4096 slices":              {Slices: catalog.MaxSlices + 1},
	} {
		if _, err := ingest.Run(t.Context(), f, f.Files, change); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if f.Latest().Number != 0 || len(f.Objects()) > 0 {
		t.Error("the store has changed")
	}
}

func TestASeriesOfRunsMergesItsSegmentsOnce(t *testing.T) {
	f := indexertest.New(t)
	large := make(tree)
	for i := range 2000 {
		large[fmt.Sprint("file", i)] = fmt.Sprintln(i)
	}
	f.Index(repos{"up": large})
	const runs = 6
	for i := range runs {
		change := indexertest.ChangeOf(repos{fmt.Sprint("branch", i): {"edited": fmt.Sprintln("edit", i)}})
		change.DeferMerge = i < runs-1
		f.Run(change)
		want := i + 2
		if !change.DeferMerge {
			want = 3
		}
		if got := len(f.Latest().Slices[catalog.SliceOf("edited", 2)].Segments); got != want {
			t.Errorf("run %d leaves %d segments, want %d", i, got, want)
		}
	}
}
