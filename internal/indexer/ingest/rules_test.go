package ingest_test

import (
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tine-search/tine/internal/indexer/indexertest"
	"github.com/tine-search/tine/internal/indexer/ingest"
	"github.com/tine-search/tine/internal/indexer/maintenance"
	"github.com/tine-search/tine/internal/indexer/source"
	"github.com/tine-search/tine/internal/indexer/source/sourcetest"
	"github.com/tine-search/tine/internal/storage/catalog"
	"github.com/tine-search/tine/internal/storage/slice"
)

var (
	lateNUL = "int kept;\n" + strings.Repeat("// padding\n", 800) + "\x00"
	// oddFiles are also in testdata/first-release, as the repo "odd" that the first release indexed from git.
	oddFiles = tree{
		"late.c": lateNUL, "late.txt": lateNUL, "early.c": "int\x00", "mac.c": "int a;\rint b;\r", "plain.c": "int c;\n",
		"model.bin": "version https://git-lfs.github.com/spec/v1\noid sha256:" + strings.Repeat("0a", 32) + "\nsize 9\n",
	}
)

func indexGit(t *testing.T, f *fixture, repository, name string) *ingest.Summary {
	t.Helper()
	opened := must(source.Open(t.Context(), repository, source.Options{Name: name}))
	defer func() { _ = opened.Close() }()
	return f.Run(ingest.Change{Put: []*source.Tree{opened}, Slices: 1})
}

// expectNotes compares the reasons to skip, and "CR" for line ends, of all rows that have either.
func expectNotes(t *testing.T, f *fixture, want map[string]string) {
	t.Helper()
	got := map[string]string{}
	for _, stored := range f.Latest().Slices {
		opened := must(slice.NewSegmentCache(f.Files).Open(t.Context(), stored))
		for _, row := range opened.Table.Rows {
			if row.CRLineEnds {
				got[row.Path] += "CR"
			} else if row.Skip != source.NotSkipped {
				got[row.Path] += row.Skip.String()
			}
		}
		opened.Close()
	}
	if !maps.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func withoutContent(files tree, paths ...string) tree {
	files = maps.Clone(files)
	for _, path := range paths {
		files[path] = ""
	}
	return files
}

func TestOddFiles(t *testing.T) {
	f := indexertest.New(t)
	repository := sourcetest.Bare(t, "odd")
	sourcetest.Commit(t, repository, "main", "", oddFiles)
	want := withoutContent(oddFiles, "early.c", "model.bin")
	// The second repo is made of the first one's rows.
	for i, name := range []string{"odd", "fork"} {
		summary := indexGit(t, f, repository, name)
		repo := summary.Repos[0]
		if !maps.Equal(repo.Skipped, map[source.Skip]int{source.Binary: 1, source.LFSPointer: 1}) ||
			!slices.Equal(repo.CRLineEnds, []string{"mac.c"}) || i > 0 && summary.FilesRead > 0 {
			t.Errorf("%s: got %+v", name, summary)
		}
	}
	f.Compact(2)
	f.Expect(repos{"odd": want, "fork": want})
	expectNotes(t, f, map[string]string{"early.c": "binary", "model.bin": "Git LFS pointer", "mac.c": "CR"})
}

func TestAnUnchangedTreeGetsTheNewRules(t *testing.T) {
	f := indexertest.New(t)
	if err := os.CopyFS(f.Dir, os.DirFS("testdata/first-release")); err != nil {
		t.Fatal(err)
	}
	f.Expect(repos{"odd": withoutContent(oddFiles, "early.c", "late.c", "late.txt")})
	repository := sourcetest.Bare(t, "odd")
	sourcetest.Commit(t, repository, "main", "", oddFiles)

	summary := indexGit(t, f, repository, "odd")
	if summary.FilesRead != 3 || !slices.Equal(summary.Repos[0].CRLineEnds, []string{"mac.c"}) {
		t.Errorf("only the three binaries need reading from git, but got %+v", summary)
	}
	f.Expect(repos{"odd": withoutContent(oddFiles, "early.c")})
	expectNotes(t, f, map[string]string{"early.c": "binary"})
	if again := indexGit(t, f, repository, "odd"); again.Committed || again.FilesRead > 0 {
		t.Errorf("the next run gives %+v", again)
	}

	must(maintenance.Upgrade(t.Context(), f, f.Files, maintenance.CompactOptions{}))
	indexGit(t, f, repository, "odd")
	f.Expect(repos{"odd": withoutContent(oddFiles, "early.c", "model.bin")})
	expectNotes(t, f, map[string]string{"early.c": "binary", "model.bin": "Git LFS pointer", "mac.c": "CR"})
}

func TestFormat1GetsNoReasonThatTheFirstReleaseRefuses(t *testing.T) {
	f := indexertest.New(t)
	if err := os.CopyFS(f.Dir, os.DirFS("testdata/first-release")); err != nil {
		t.Fatal(err)
	}
	change := indexertest.ChangeOf(repos{"odd": {}})
	change.Put[0].Files = func() ([]source.File, error) {
		return []source.File{{Path: "lost", Skip: source.Missing}, {Path: "sparse", Skip: source.NotCheckedOut}}, nil
	}
	f.Run(change)
	expectNotes(t, f, map[string]string{"lost": "unreadable", "sparse": "unreadable"})
}

func TestATreeThatNewRulesLeaveUnchangedIsRecordedAsExamined(t *testing.T) {
	f := indexertest.New(t)
	repository := sourcetest.Bare(t, "r")
	sourcetest.Commit(t, repository, "main", "", tree{"a.c": "int a;\n"})
	indexGit(t, f, repository, "r")
	want := f.Latest().Repos[0]
	older := f.Latest().Next()
	older.Repos[0].Fingerprint = "of older rules"
	if err := catalog.Commit(t.Context(), f, older); err != nil {
		t.Fatal(err)
	}
	if summary := indexGit(t, f, repository, "r"); !summary.Repos[0].Unchanged || f.Latest().Repos[0] != want {
		t.Errorf("got %+v, and the repo %+v", summary, f.Latest().Repos[0])
	}
}
