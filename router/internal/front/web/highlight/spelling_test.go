package highlight

import (
	"strings"
	"testing"
)

func TestSpellingsInIRAreWholeNames(t *testing.T) {
	for _, c := range []struct{ language, text, want string }{
		{"LLVM", "  %x = call i32 @llvm.toy.p0.i64(ptr @g) ; @not.this", "llvm.toy.p0.i64 g"},
		{"LLVM", "  br label Done", ""},
		{"MLIR", `  %a.b = toy.add %x, #toy.mode<a> : !toy.int // toy.sub`, "toy.add toy.mode toy.int"},
		{"MLIR", `  "toy.add"(%x) {note = "toy.sub"} : @f`, "toy.add f"},
		{"MIR", "    $r1 = ADDrr killed $r2, @g", "r1 ADDrr r2 g"},
		{"LLVM", "; RUN: opt -S -passes='toy-fold,dce' --toy-level=2 %s | FileCheck %s", "passes toy-fold dce toy-level"},
		{"MIR", "# RUN: llc -run-pass toy-sched -o - %s", "run-pass toy-sched"},
		{"MIR", "  Name: 1", ""},
	} {
		line := new(Highlighter).Highlight(Snippet{Language: c.language, Text: []byte(c.text)})[0]
		var names []string
		for start, end := range line.Names {
			names = append(names, c.text[start:end])
		}
		if got := strings.Join(names, " "); got != c.want {
			t.Errorf("%s %q: got %q, want %q", c.language, c.text, got, c.want)
		}
	}
}
