package ingest_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tine-search/tine/internal/indexer/ingest"
	"github.com/tine-search/tine/internal/indexer/maintenance"
	"github.com/tine-search/tine/internal/storage/catalog"
	"github.com/tine-search/tine/internal/storage/store"
)

// aged returns a store with content that no repo has any more, and what it holds.
func aged(t *testing.T) (*fixture, repos) {
	t.Helper()
	f := newFixture(t)
	want := repos{"up": fork("up")}
	f.index(want)
	for i := range 3 {
		want["down"] = fork(fmt.Sprint("edit", i))
		f.index(repos{"down": want["down"]})
	}
	return f, want
}

func totalSize(infos []store.Info) (size int64) {
	for _, info := range infos {
		size += info.Size
	}
	return size
}

func TestCompactThenGCGivesTheSizeOfAFreshIndex(t *testing.T) {
	f, want := aged(t)
	f.compact(0)
	if kept := must(maintenance.Run(t.Context(), f, maintenance.DefaultRetention)); kept.Retired+kept.Deleted > 0 || kept.Generation != 5 {
		t.Errorf("within the retention, gc did %+v", kept)
	}
	must(maintenance.Run(t.Context(), f, 0))
	f.expect(want)
	if _, err := catalog.Load(t.Context(), f, 4); !errors.Is(err, catalog.ErrGone) {
		t.Errorf("an old generation gives %v", err)
	}
	fresh := newFixture(t)
	fresh.index(want)
	if got, want := totalSize(f.objects()), totalSize(fresh.objects()); got > want*102/100 {
		t.Errorf("the store has %d bytes, a fresh one %d", got, want)
	}
	if again := f.compact(0); again.Rewritten != 0 {
		t.Errorf("a compact store had %d slices rewritten", again.Rewritten)
	}
}

func TestCompactChangesTheNumberOfSlices(t *testing.T) {
	f, want := aged(t)
	for _, count := range []int{5, 3, 1} {
		if f.compact(count); len(f.latest().Slices) != count {
			t.Errorf("got %d slices, want %d", len(f.latest().Slices), count)
		}
		f.expect(want)
	}
}

func TestCompactRescansOutlinesOfAnotherScanner(t *testing.T) {
	f := newFixture(t)
	f.index(repos{"up": fork("up")})
	older := f.latest().Next()
	older.Slices[1].Segments[0].Scanner--
	if err := catalog.Commit(t.Context(), f, older); err != nil {
		t.Fatal(err)
	}
	if summary := f.compact(0); summary.Rewritten != 1 || f.latest().Slices[1].Segments[0].Scanner == older.Slices[1].Segments[0].Scanner {
		t.Errorf("got %+v", summary)
	}
}

func TestCompactKeepsWhatAnIndexerCommitsMeanwhile(t *testing.T) {
	f, want := aged(t)
	want["late"] = fork("late")
	f.beforeCommit(func() { f.rival().index(repos{"late": want["late"]}) })
	f.compact(3)
	f.expect(want)
}

func TestCompactStartsOverWhenGCHasTakenItsDrafts(t *testing.T) {
	f, want := aged(t)
	f.beforeCommit(func() {
		if collected := must(maintenance.Run(t.Context(), f.rival(), 0)); collected.Deleted == 0 {
			t.Error("gc took nothing")
		}
	})
	f.compact(3)
	f.expect(want)
}

// A process that is killed does nothing more, not even clean up.
func TestEveryRetainedGenerationOpensAfterAKillAtAnyStep(t *testing.T) {
	killed := errors.New("killed")
	for name, work := range map[string]func(f *fixture) error{
		"index": func(f *fixture) error {
			_, err := ingest.Run(f.t.Context(), f, f.files, changeOf(repos{"up": fork("newer")}))
			return err
		},
		"compact": func(f *fixture) error {
			_, err := ingest.Compact(f.t.Context(), f, f.files, ingest.Compaction{})
			return err
		},
		"gc": func(f *fixture) error {
			f.rival().compact(0)
			_, err := maintenance.Run(f.t.Context(), f, 0)
			return err
		},
	} {
		t.Run(name, func(t *testing.T) {
			f, want := aged(t)
			for steps, err := 0, killed; err != nil; steps++ {
				f.expect(want)
				left := steps
				f.before = func(string) error {
					if left--; left < 0 {
						return killed
					}
					return nil
				}
				if err = work(f); err != nil && !errors.Is(err, killed) {
					t.Fatal(err)
				}
				if report := must(ingest.Verify(t.Context(), f, f.files, true)); !report.Whole() {
					t.Fatalf("killed after %d steps: %+v", steps, report)
				}
			}
		})
	}
}

func TestVerifyNamesTheReposWhoseIndexingRepairs(t *testing.T) {
	middle, last := func(size int) int { return size / 2 }, func(size int) int { return size - 1 }
	firstChunk := func(int) int { return 20 }
	for name, c := range map[string]struct {
		damage      func(f *fixture, s catalog.Slice) (object string)
		reindex     []string
		nothingLost bool
	}{
		"a chunk of one fork": {func(f *fixture, s catalog.Slice) string {
			f.flip(s.Segments[1].Content.Name, firstChunk)
			return s.Segments[1].Content.Name
		}, []string{"down"}, false},
		"an outline": {func(f *fixture, s catalog.Slice) string {
			f.flip(s.Segments[0].Outlines.Name, firstChunk)
			return s.Segments[0].Outlines.Name
		}, []string{"down", "up"}, true},
		"a directory": {func(f *fixture, s catalog.Slice) string {
			f.flip(s.Segments[0].Content.Name, last)
			return s.Segments[0].Content.Name
		}, []string{"down", "up"}, false},
		"a missing table": {func(f *fixture, s catalog.Slice) string {
			_ = os.Remove(filepath.Join(f.dir, s.Tables[0].Name))
			return s.Tables[0].Name
		}, []string{"down", "up"}, false},
		"the generation": {func(f *fixture, _ catalog.Slice) string {
			f.flip(catalog.ObjectName(3), middle)
			return catalog.ObjectName(3)
		}, []string{"down", "up"}, false},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			want := repos{"up": fork("up"), "down": fork("down")}
			index := func(name string, files tree) {
				change := changeOf(repos{name: files})
				change.Put[0].Fingerprint = fmt.Sprint(files)
				f.run(change)
			}
			index("up", fork("up"))
			index("down", fork("down"))
			index("up", tree{"readme": "text\n", "lib/file0.c": fork("up")["lib/file0.c"]})
			want["up"] = f.read(f.latest())["up"]
			object := c.damage(f, f.latest().Slices[catalog.SliceOf("file0.c", 2)])

			report := must(ingest.Verify(t.Context(), f, f.files, false))
			if len(report.Damaged) != 1 || report.Damaged[0].Object != object || !slices.Equal(report.Reindex, c.reindex) || report.NothingLost != c.nothingLost {
				t.Fatalf("got %+v", report)
			}
			for i, name := range report.Reindex {
				index(name, want[name])
				if left := must(ingest.Verify(t.Context(), f, f.files, false)); len(left.Damaged) > 0 || len(left.Reindex) >= len(report.Reindex)-i {
					t.Errorf("after indexing %s: %+v", name, left)
				}
			}
			f.expect(want)
		})
	}
}

func TestADamagedGenerationIsGivenUpOnlyAfterVerify(t *testing.T) {
	f := newFixture(t)
	want := repos{"up": fork("up")}
	f.index(want)
	f.index(repos{"down": fork("down")})
	f.flip(catalog.ObjectName(2), func(size int) int { return size / 2 })
	if _, err := ingest.Compact(t.Context(), f, f.files, ingest.Compaction{}); err == nil || !strings.Contains(err.Error(), "tine verify") {
		t.Errorf("got %v", err)
	}
	must(ingest.Verify(t.Context(), f, f.files, false))
	if summary := f.compact(0); !summary.Committed || summary.Rewritten != 0 || summary.Generation != 3 {
		t.Errorf("got %+v", summary)
	}
	f.expect(want)
}
