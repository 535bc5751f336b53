package table

import (
	"fmt"
	"maps"
	"testing"

	"github.com/RoaringBitmap/roaring/v2"
	"github.com/klauspost/compress/s2"
	"pgregory.net/rapid"

	"github.com/tine-search/tine/internal/indexer/source"
	"github.com/tine-search/tine/internal/lang/detect"
	"github.com/tine-search/tine/internal/testseed"
)

func fileOf(path string, blob uint32) File {
	return File{
		Path: path, Blob: blob, ObjectID: fmt.Sprint("id", blob), Skip: source.Skip(blob % 3),
		Traits: detect.Traits{
			Language:  fmt.Sprint("lang", blob%2),
			Generated: blob&1 != 0, Test: blob&2 != 0, Vendored: blob&4 != 0,
		},
	}
}

func filesOf(t *Table, repo uint32) map[string]File {
	files := make(map[string]File)
	for i, row := range t.Rows {
		if t.Repos(i).Contains(repo) {
			files[row.Path] = row.File
		}
	}
	return files
}

func replace(t *Table, repo uint32, files map[string]File) (*Table, *roaring.Bitmap) {
	repos := roaring.BitmapOf(repo)
	var entries []Entry
	for _, file := range files {
		entries = append(entries, Entry{File: file, Repos: repos})
	}
	return t.Update(repos, entries)
}

func TestDeltasReplayToTheSameRepos(t *testing.T) {
	const blobs = 8
	testseed.Check(t, func(t *rapid.T) {
		written := new(Table)
		replayed := new(Table)
		want := make(map[uint32]map[string]File)
		for range rapid.IntRange(1, 8).Draw(t, "updates") {
			repo := rapid.Uint32Range(0, 3).Draw(t, "repo")
			files := make(map[string]File)
			paths := rapid.SampledFrom([]string{"a", "a/b", "a/bc", "b", "\xff"})
			for path, blob := range rapid.MapOf(paths, rapid.Uint32Range(0, blobs-1)).Draw(t, "files") {
				files[path] = fileOf(path, blob)
			}
			next, changed := replace(written, repo, files)
			if changed.IsEmpty() != maps.Equal(files, want[repo]) {
				t.Fatalf("changed is %v after %v became %v", changed, want[repo], files)
			}
			encode := rapid.SampledFrom([]func(*Table) ([]byte, error){next.Encode, next.EncodeDelta}).Draw(t, "encoding")
			delta, err := encode(written)
			if err != nil {
				t.Fatal(err)
			}
			if replayed, err = replayed.Apply(delta, blobs); err != nil {
				t.Fatal(err)
			}
			if fmt.Sprint(replayed.Sets) != fmt.Sprint(next.Sets) {
				t.Fatalf("the sets are read as %v, want %v", replayed.Sets, next.Sets)
			}
			written = next
			want[repo] = files
			for repo, files := range want {
				if got := filesOf(replayed, repo); !maps.Equal(got, files) {
					t.Fatalf("repo %d has %v, want %v", repo, got, files)
				}
			}
		}
	})
}

func TestAForkCostsWhatItChanges(t *testing.T) {
	files := make(map[string]File)
	for i := range uint32(5000) {
		path := fmt.Sprintf("lib/file%d.c", i)
		files[path] = fileOf(path, i)
	}
	upstream, _ := replace(new(Table), 0, files)
	files["lib/file7.c"] = fileOf("lib/file7.c", 5000)
	both, _ := replace(upstream, 1, files)
	delta, err := both.Encode(upstream)
	if err != nil || len(delta) > 200 || len(both.Sets) != 3 {
		t.Errorf("the fork's delta has %d bytes and its table %d sets (%v)", len(delta), len(both.Sets), err)
	}
}

// forked returns a table of 100 files, of which each of some forks changes one.
func forked(forks uint32) *Table {
	var entries []Entry
	all := roaring.New()
	all.AddRange(0, uint64(forks))
	for i := range uint32(100) {
		unchanged := all.Clone()
		for fork := i; fork < forks; fork += 100 {
			unchanged.Remove(fork)
			entries = append(entries, Entry{fileOf(fmt.Sprint(i), 100+fork), roaring.BitmapOf(fork)})
		}
		entries = append(entries, Entry{fileOf(fmt.Sprint(i), i), unchanged})
	}
	table, _ := new(Table).Update(all, entries)
	return table
}

func TestADeltaCostsWhatItChangesWithAnyNumberOfForks(t *testing.T) {
	for _, forks := range []uint32{10, 5000} {
		base := forked(forks)
		files := filesOf(base, 3)
		forkedAgain, _ := replace(base, forks, files)
		files["7"] = fileOf("7", 9000)
		edited, _ := replace(base, 3, files)
		for limit, next := range map[int]*Table{100: edited, 800: forkedAgain} {
			if delta, err := next.EncodeDelta(base); err != nil || len(delta) > limit {
				t.Errorf("with %d forks, a delta has %d bytes, over %d (%v)", forks, len(delta), limit, err)
			}
		}
	}
}

func TestAMalformedDeltaIsRefused(t *testing.T) {
	base := forked(3)
	next, _ := replace(base, 3, map[string]File{"0": fileOf("0", 0), "new": fileOf("new", 200)})
	delta, err := next.EncodeDelta(base)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := forked(4).Apply(delta, 1000); err == nil {
		t.Error("it applies to another table")
	}
	data, err := s2.Decode(nil, delta[1:])
	if err != nil {
		t.Fatal(err)
	}
	for size := range data {
		if _, err := base.Apply(append([]byte{deltaMarker}, s2.Encode(nil, data[:size])...), 1000); err == nil {
			t.Errorf("its first %d bytes apply", size)
		}
	}
}
