package program

import (
	"context"
	"crypto/sha256"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/cluster/wire"
)

// A fakeSource has the files of some repos, which are numbered from 0.
type fakeSource struct {
	files []wire.File
	texts map[wire.Hash]string
	// requests counts calls, and read the files whose text was fetched.
	requests, read atomic.Int64
}

func newSource(repos ...map[string]string) *fakeSource {
	s := &fakeSource{texts: map[wire.Hash]string{}}
	for repo, files := range repos {
		for name, text := range files {
			blob := sha256.Sum256([]byte(text))
			s.texts[blob] = text
			i := slices.IndexFunc(s.files, func(f wire.File) bool { return f.Path == name && f.Blob == blob })
			if i < 0 {
				i = len(s.files)
				s.files = append(s.files, wire.File{Path: name, Blob: blob, Repos: roaring.New(), Size: int64(len(text))})
			}
			s.files[i].Repos.AddInt(repo)
		}
	}
	return s
}

func (s *fakeSource) Inspect(_ context.Context, asked []wire.Inspection) (files []wire.Inspected, _ error) {
	s.requests.Add(1)
	for _, f := range asked {
		s.read.Add(1)
		files = append(files, wire.Inspected{
			File: wire.SourceFile{FileID: f.FileID, Repos: roaring.New()}, Text: []byte(s.texts[f.Blob]),
		})
	}
	return files, nil
}

func (s *fakeSource) FilesNamed(_ context.Context, baseNames []string) ([]wire.File, error) {
	s.requests.Add(1)
	isOther := func(f wire.File) bool { return !slices.Contains(baseNames, path.Base(f.Path)) }
	return slices.DeleteFunc(slices.Clone(s.files), isOther), nil
}

func (s *fakeSource) TableGenLines(_ context.Context, pattern string) (entries []*wire.Entry, _ error) {
	s.requests.Add(1)
	for _, f := range s.files {
		entry := &wire.Entry{Key: wire.Key{Path: f.Path}, Repos: f.Repos}
		for line := range strings.Lines(s.texts[f.Blob]) {
			if regexp.MustCompile(pattern).MatchString(line) {
				entry.Lines = append(entry.Lines, wire.Line{Text: line})
			}
		}
		entries = append(entries, entry)
	}
	return entries, nil
}

func (*fakeSource) RepoNames(ids *roaring.Bitmap) []string { return []string{ids.String()} }

func (*fakeSource) Complete() bool { return true }

func containing(t *testing.T, l *Loader, file string, repos ...uint32) (string, []Loaded) {
	t.Helper()
	loaded, err := l.Containing(t.Context(), file, roaring.BitmapOf(repos...))
	if err != nil {
		t.Fatal(err)
	}
	var roots []string
	for _, p := range loaded {
		roots = append(roots, fmt.Sprint(p.Root, p.Repos))
	}
	return strings.Join(roots, " "), loaded
}

func TestRoots(t *testing.T) {
	const inComments = "// include \"Unused.td\"\n/* include \"Hidden.td\" */"
	source := newSource(map[string]string{
		"inc/Header.td":   "#ifndef H\n#define H\nclass C;\n#endif",
		"inc/Ops.td":      `include "Header.td"`,
		"GPU/GPU.td":      "include \"inc/Header.td\"\ninclude \"Both.td\"\ninclude \"Far.td\"",
		"GPU/Tables.td":   `include "GPU.td"`,
		"GPU/Old.td":      "include \"Both.td\"\ninclude \"OldOps.td\"\n" + inComments,
		"GPU/Both.td":     "def both;",
		"GPU/OldOps.td":   "def old;",
		"GPU/Unused.td":   "def unused;",
		"GPU/Hidden.td":   "def hidden;",
		"common/Far.td":   "def far : C;",
		"cycle/a.td":      `include "b.td"`,
		"cycle/b.td":      "#ifdef NEVER\ninclude \"a.td\"\n#endif",
		"lone/Tested.td":  "def tested : C;",
		"test/Uses.td":    "class C;\ninclude \"lone/Tested.td\"",
		"other/OldOps.td": "def other;",
	})
	for file, want := range map[string]string{
		"inc/Header.td": "inc/Header.td", "GPU/Both.td": "GPU/GPU.td", "GPU/OldOps.td": "GPU/Old.td",
		"GPU/Unused.td": "GPU/Unused.td", "GPU/Hidden.td": "GPU/Hidden.td", "common/Far.td": "GPU/GPU.td",
		"cycle/b.td": "cycle/a.td", "cycle/a.td": "cycle/a.td", "lone/Tested.td": "lone/Tested.td",
		"other/OldOps.td": "other/OldOps.td",
	} {
		if got, _ := containing(t, NewLoader(source, NewCache(), wire.Hash{}), file, 0); got != want+"{0}" {
			t.Errorf("%s is in %s, want %s", file, got, want)
		}
	}
}

func TestForksShareParsesAndPrograms(t *testing.T) {
	fork := func(base, unrelated string) map[string]string {
		return map[string]string{
			"T/T.td": "include \"Base.td\"\ninclude \"Ops.td\"", "T/Base.td": base, "T/Ops.td": "def a : C;",
			"U/U.td": unrelated,
		}
	}
	source := newSource(fork("class C;", ""), fork("class C { int A; }", ""), fork("class C;", "def b;"), nil)
	cache := NewCache()
	got, first := containing(t, NewLoader(source, cache, wire.Hash{1}), "T/Ops.td", 0, 1, 2, 3)
	if want := "T/T.td{0,2} T/T.td{1}"; got != want || source.read.Load() != 4 {
		t.Fatalf("got %s after reading %d files, want %s after 4", got, source.read.Load(), want)
	}
	source.requests.Store(0)
	containing(t, NewLoader(source, cache, wire.Hash{1}), "T/Base.td", 0, 1, 2, 3)
	if count := source.requests.Load(); count != 0 {
		t.Errorf("another file of the same programs took %d requests", count)
	}
	_, later := containing(t, NewLoader(source, cache, wire.Hash{2}), "T/Ops.td", 2)
	if later[0].shared != first[0].shared || source.read.Load() != 4 {
		t.Errorf("another generation has its own program, and %d files have been read", source.read.Load())
	}
}
