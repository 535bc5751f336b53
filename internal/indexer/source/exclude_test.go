package source

import (
	"slices"
	"strings"
	"testing"

	"github.com/tine-search/tine/internal/indexer/source/sourcetest"
)

func paths(t *testing.T, tree *Tree) (paths []string) {
	t.Helper()
	files, err := tree.Files()
	must(t, err)
	for _, file := range files {
		paths = append(paths, file.Path)
	}
	slices.Sort(paths)
	return paths
}

func TestExcludesAgreeWithGit(t *testing.T) {
	files := map[string]string{}
	for path := range strings.SplitSeq("build|x/build/o|a.c|b.c|1.c|].c|-.c|!.c|^.c|A.c|a/b|a/x/y/b/c|a/d/e.c|a/f.c|"+
		"llvm/test/t.ll|llvm/unittest/u|x/llvm/test/t|y/test|sp|sp |*|#x|{a,b}|!n|[", "|") {
		files[path] = "text"
	}
	dir := sourcetest.Write(t, t.TempDir(), files)
	bare := sourcetest.Bare(t, "r")
	sourcetest.Commit(t, bare, "main", "", files)
	// These keep one process and one listing for all the patterns.
	paths(t, open(t, bare, Options{}))
	ignoreFile := t.TempDir()
	for _, pattern := range []string{
		"build", "build/", "/build", "/build/", "x/build/", "**/build/", "test", "test/", "llvm/test", "*/test/**",
		"*.ll", "?.c", "a/*.c", "a/*", "a/*/", "a/**", "a/**/", "a/**/b", "a/**/b/", "**/**/b", "a/***/c", "**", "**/",
		"*/", "l**m", "[!a].c", "[^a].c", "[a-b].c", "[!a-b1].c", "[]].c", "[!]].c", "[a-].c", "[-a].c",
		`[\]a].c`, "[a!].c", "[a^].c", "[[:digit:]].c", "[![:alpha:]].c", "[[:upper:]1].c", "[[:punct:]].c", "[[]",
		"sp  ", `sp\ `, `sp\  `, "sp\r", `\*`, `\#x`, `\!n`, `\[`, "{a,b}",
	} {
		sourcetest.Write(t, ignoreFile, map[string]string{"list": pattern + "\n"})
		kept := sourcetest.Git(t, dir, "", "--git-dir="+bare, "--work-tree=.",
			"ls-files", "-z", "--others", "--exclude-from="+ignoreFile+"/list")
		want := strings.FieldsFunc(kept, func(r rune) bool { return r == 0 })
		slices.Sort(want)
		for _, location := range []string{dir, bare} {
			if got := paths(t, open(t, location, Options{Excludes: []string{pattern}})); !slices.Equal(got, want) {
				t.Errorf("%q in %s leaves\n%q, and git\n%q", pattern, location, got, want)
			}
		}
	}
}

func TestExcludesThatCouldNeverMatchAreRefused(t *testing.T) {
	for pattern, want := range map[string]string{
		"/": "names no file", "  ": "names no file", "!a": "negated", "“build”": "curly quotes", "[a": "not closed",
		"[]": "not closed", `a\`: "syntax error", "[[:word:]]": "no class", `llvm\test`: "separate folders with /",
	} {
		if err := CheckExclude(pattern); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", pattern, err, want)
		}
	}
}
