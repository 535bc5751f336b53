//go:build integration

package ctags

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tine-search/tine/internal/lang/symbol"
)

func tagged(t *testing.T, tagger *Tagger, syntax symbol.Syntax, text string) (found []string) {
	t.Helper()
	var outline symbol.Outline
	if err := tagger.Add(&outline, syntax|symbol.FromCtags, []byte(text)); err != nil {
		t.Fatal(err)
	}
	for _, s := range outline.Symbols {
		found = append(found, fmt.Sprintf("%s %s %d:%d%s", s.Kind, s.QualifiedName(), s.Line, s.Column, s.Bases))
	}
	return found
}

func TestOneProcessServesManyLanguages(t *testing.T) {
	// Options in the working directory would hide every tag below.
	t.Chdir(t.TempDir())
	if err := os.Mkdir(".ctags.d", 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(".ctags.d", "a.ctags"), []byte("--languages=-all\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	var tagger Tagger
	defer tagger.Close()
	for _, c := range []struct {
		syntax symbol.Syntax
		text   string
		want   []string
	}{
		{symbol.Rust, "struct Cell;\r\nimpl Cell {\r\n  fn get() {}\r\n}",
			[]string{"class Cell 1:8[]", "method Cell::get 3:6[]"}},
		{symbol.Java, "// caf\xe9\nclass A extends B {}\n", []string{"class A 2:7[B]"}},
		{symbol.Shell, "build() {\n cat <<END\nx\nEND\n}\n", []string{"function build 1:1[]"}},
		{symbol.Kotlin, "// caf\xe9 🙂\n/* \xe9\xe9 */ fun brew() {}\n", []string{"method brew 2:14[]"}},
		{symbol.Assembly, "copy:\n ret # a <- b\n", []string{"other copy 1:1[]"}},
		{symbol.Lua, "function M.io.get() end\nfunction M:put() end\n",
			[]string{"function M::io::get 1:15[]", "function M::put 2:12[]"}},
		{symbol.CSharp, "namespace A.B { class C {} }\n", []string{"namespace A::B 1:13[]", "class A::B::C 1:23[]"}},
		{symbol.PHP, "<?php\nnamespace A\\B;\nclass C {}\n", []string{"namespace A::B 2:13[]", "class A::B::C 3:7[]"}},
		{symbol.Make, "a.o: a.c\n", []string{"other a.o 1:1[]"}},
		{symbol.Fortran, "subroutine solve()\nend subroutine\n", []string{"function solve 1:12[]"}},
	} {
		if got := tagged(t, &tagger, c.syntax, c.text); !slices.Equal(got, c.want) {
			t.Errorf("%q has %q, want %q", c.text, got, c.want)
		}
	}
	// More than a pipe holds, in both directions.
	if got := tagged(t, &tagger, symbol.Rust, strings.Repeat("fn many() {}\n", 20_000)); len(got) == 0 {
		t.Error("a large file has no tags")
	}
}

func TestADeadProcessIsReportedAndReplaced(t *testing.T) {
	var tagger Tagger
	defer tagger.Close()
	tagged(t, &tagger, symbol.Rust, "fn a() {}\n")
	if err := tagger.process.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	text := []byte("fn b() {}\n")
	if err := tagger.Add(&symbol.Outline{}, symbol.Rust|symbol.FromCtags, text); !errors.Is(err, ErrFailed) {
		t.Errorf("got %v, want ErrFailed", err)
	}
	if got := tagged(t, &tagger, symbol.Rust, "fn c() {}\n"); len(got) != 1 {
		t.Errorf("got %q", got)
	}
}

func TestAStuckProcessTimesOut(t *testing.T) {
	// The longer text is more than a pipe holds, so it is the writing that waits.
	for _, lines := range []int{1, 100_000} {
		var tagger Tagger
		tagged(t, &tagger, symbol.Rust, "fn a() {}\n")
		if err := tagger.process.Process.Signal(syscall.SIGSTOP); err != nil {
			t.Fatal(err)
		}
		tagger.timeout = time.Millisecond
		err := tagger.Add(&symbol.Outline{}, symbol.Rust|symbol.FromCtags, []byte(strings.Repeat("fn b() {}\n", lines)))
		if !errors.Is(err, ErrFailed) || !strings.Contains(err.Error(), "no answer in") {
			t.Errorf("%d lines: got %v", lines, err)
		}
		tagger.Close()
	}
}
