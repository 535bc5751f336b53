package enginetest

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/indexer/ingest"
	"github.com/tine-search/tine/internal/indexer/source"
	"github.com/tine-search/tine/internal/indexer/source/sourcetest"
	"github.com/tine-search/tine/internal/query"
	"github.com/tine-search/tine/internal/testseed"
)

func serveSource(t *testing.T, location string) *rig {
	t.Helper()
	tree, err := source.Open(t.Context(), location, source.Options{Name: "r"})
	check(t, err)
	defer func() { check(t, tree.Close()) }()
	return newRig(t, layout{slices: 2}).apply(ingest.Change{Put: []*source.Tree{tree}}).serve()
}

func (r *rig) expectSkipped(want string) {
	r.t.Helper()
	skipped, err := r.Skipped(r.t.Context(), &api.SkippedRequest{Repo: "r"})
	check(r.t, err)
	var got []string
	for _, f := range skipped.Files {
		got = append(got, f.Path+": "+f.Reason)
	}
	if strings.Join(got, " | ") != want {
		r.t.Errorf("skipped %q, want %q", got, want)
	}
}

func TestLinksAndBinaryAndHugeFilesAreFoundByPathAlone(t *testing.T) {
	dir := sourcetest.Write(t, t.TempDir(), map[string]string{
		"real/regs.td": "def R0;\n", "link/keep": "", "font.bin": "\x00def", "huge.txt": "def\n",
		"late.txt": strings.Repeat("def\n", 1999) + "\x00", "wide.txt": littleEndian("def\x00"),
	})
	check(t, os.Symlink("../real/regs.td", filepath.Join(dir, "link/regs.td")))
	check(t, os.Symlink("real", filepath.Join(dir, "folder")))
	check(t, os.Truncate(filepath.Join(dir, "huge.txt"), source.MaxFileSize+1))
	r := serveSource(t, dir)
	r.expect("path:regs.td", "link/regs.td | real/regs.td")
	r.expect("def", "real/regs.td:1:«def» R0;")
	r.expect("real", "")
	r.expect("path:*.txt", "huge.txt | late.txt | wide.txt")
	r.expectSkipped("folder: symlink | font.bin: binary | huge.txt: too large | " +
		"late.txt: binary | link/regs.td: symlink | wide.txt: binary")
}

func TestANULAfterTheFirst8000BytesLeavesAFileText(t *testing.T) {
	text := "int kept;\n" + strings.Repeat("// padding\n", 800) + "\x00\nint after;\n"
	r := serveSource(t, sourcetest.Write(t, t.TempDir(), map[string]string{"a.cpp": text, "notes": text}))
	r.expect("after", "a.cpp:803:int «after»; | notes:803:int «after»;")
	r.expect("def:kept", "a.cpp:1:int «kept»;")
	r.expect("def:after", "a.cpp:803:int «after»;")
	r.expectSkipped("")
}

func TestShiftJISCommentsHideNoDefinition(t *testing.T) {
	files := map[string]string{"a.c": "// \x95\x5C\nint after(void) { return 0; }\n"}
	serveSource(t, sourcetest.Write(t, t.TempDir(), files)).expect("def:after", "a.c:2:int «after»(void) { return 0; }")
}

func TestABrokenSubmoduleCostsNoOtherFile(t *testing.T) {
	repository := sourcetest.Bare(t, "r")
	blob := func(text string) string { return sourcetest.Git(t, repository, text, "hash-object", "-w", "--stdin") }
	listing := fmt.Sprintf("100644 blob %s\t.gitmodules\n160000 commit %s\tdep\n100644 blob %s\tmain.c\n",
		blob("[submodule \"dep\n"), strings.Repeat("1", 40), blob("int survivor;\n"))
	tree := sourcetest.Git(t, repository, listing, "mktree")
	commit := sourcetest.Git(t, repository, "", "commit-tree", "-m", "first", tree)
	sourcetest.Git(t, repository, "", "update-ref", "refs/heads/main", commit)
	r := serveSource(t, repository)
	r.expect("survivor", "main.c:1:int «survivor»;")
	r.expectSkipped("dep: submodule")
}

func TestPathsThatAreNotUTF8StayApart(t *testing.T) {
	files := map[string]string{"a\xe8": "one\n", "a\xe9": "\xef\xbb\xbfone two\r\n", "a\ufffd": "one three\n"}
	r := newRig(t, layout{slices: 2, nodes: 2}).put(repos{"r": files}).serve()
	request := api.SearchRequest{Query: "one", Paging: api.Paging{Limit: 1}}
	entries := checkPages(t, r.pages(request), request)
	if len(entries) != len(files) {
		t.Fatalf("got %q", heads(entries))
	}
	for _, entry := range entries {
		if entry.Path != "a\ufffd" || (entry.PathBase64 == nil) != utf8.ValidString(entry.Raw()) {
			t.Errorf("got the path %+v", entry.FilePath)
		}
		r.expect(query.ExactPath(entry.Raw()), entry.Raw())
		content, err := r.File(t.Context(), &api.FileRequest{Repo: "r", Path: entry.Raw()})
		if err != nil || string(content.Bytes) != files[entry.Raw()] {
			t.Errorf("%q holds %+v, %v", entry.Raw(), content, err)
		}
	}
}

func TestALongLineIsCutAroundItsFirstMatch(t *testing.T) {
	const window = 2000
	testseed.Check(t, func(t *rapid.T) {
		filler := rapid.SampledFrom([]string{".", "é", "🚀", ".\xff"}).Draw(t, "filler")
		lengths := rapid.SampledFrom([]int{0, 1, 499, 1000, 1993, 1994, 1995, 5000, 140_000})
		before := strings.Repeat(filler, lengths.Draw(t, "before"))
		line := before + "needle" + strings.Repeat(filler, lengths.Draw(t, "after"))
		line += rapid.SampledFrom([]string{"", "needle"}).Draw(t, "second")

		r := serveFiles(t, map[string]string{"a": "short\n" + line + "\r\n"})
		entry := r.stream(api.SearchRequest{Query: "needle"})[0]
		shown(t, entry)
		got := entry.Lines[0]
		if len(entry.Lines) != 1 || got.Line != 2 || got.Text[got.Ranges[0][0]:got.Ranges[0][1]] != "needle" {
			t.Fatalf("got %+v", entry)
		}
		rest := string([]rune(line[got.Offset:]))
		if !strings.HasPrefix(rest, got.Text) || got.Text[:got.Ranges[0][0]] != string([]rune(before[got.Offset:])) {
			t.Fatalf("the text %q is not what stands at %d", got.Text, got.Offset)
		}
		size := len(strings.ReplaceAll(got.Text, "\ufffd", "?"))
		if size > window || len(line) <= window && size != len(line) {
			t.Fatalf("%d of the line's %d bytes are shown", size, len(line))
		}
		// The window may end inside the second match.
		if len(got.Ranges) != strings.Count(got.Text, "n") {
			t.Fatalf("the ranges %v are not those of %q", got.Ranges, got.Text)
		}
	})
}

func TestAStoppedShardIsNeverASilentGap(t *testing.T) {
	// With one file in eight slices, one of the two shards has no files at all.
	for stopped := range 2 {
		r := newRig(t, layout{slices: 8, nodes: 2}).put(repos{"r": {"a": "lonely\n"}}).serve()
		r.expect("lonely", "a:1:«lonely»")
		r.stops[stopped]()

		request := api.SearchRequest{Query: "lonely"}
		_, searchErr := r.Search(t.Context(), &request)
		_, streamErr := r.StreamSearch(t.Context(), &request, func(*api.File) error { return nil })
		_, countErr := r.Count(t.Context(), &api.CountRequest{Query: "lonely"})
		for _, err := range []error{searchErr, streamErr, countErr} {
			failure := new(api.Error)
			if !errors.As(err, &failure) || failure.Problem != api.Incomplete || len(failure.Missing) == 0 {
				t.Errorf("without shard %d: got %v", stopped, err)
			}
		}
		request.Partial = true
		page, err := r.Search(t.Context(), &request)
		if err != nil || page.Complete || len(page.Missing) == 0 || page.Next != "" {
			t.Errorf("a partial answer without shard %d: got %+v, %v", stopped, page, err)
		}
	}
}
