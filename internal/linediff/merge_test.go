package linediff

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
)

// The lines are distinct, so that there is one shortest diff and git must find the same.
func TestMergeAgreesWithGit(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	edit := func(side string) (text []byte) {
		for i := range 16 {
			switch random.IntN(24) {
			case 0:
				continue
			case 1:
				text = fmt.Appendf(text, "%s %d\n", side, i)
			case 2:
				text = fmt.Appendf(text, "both %d\n", i)
				continue
			}
			text = fmt.Appendf(text, "line %d\n", i)
		}
		return text
	}
	var base []byte
	for i := range 16 {
		base = fmt.Appendf(base, "line %d\n", i)
	}
	dir := t.TempDir()
	outcomes := map[int]bool{}
	for range 100 {
		ours := edit("ours")
		theirs := edit("theirs")
		for name, text := range map[string][]byte{"base": base, "ours": ours, "theirs": theirs} {
			if err := os.WriteFile(filepath.Join(dir, name), text, 0o644); err != nil {
				t.Fatal(err)
			}
		}
		git := exec.CommandContext(t.Context(), "git",
			"-c", "merge.conflictStyle=merge", "merge-file", "-p", "ours", "base", "theirs")
		git.Dir = dir
		want, err := git.Output()
		if git.ProcessState == nil {
			t.Fatal(err)
		}
		merged, conflicts := Merge(base, ours, theirs)
		if len(conflicts) != git.ProcessState.ExitCode() || len(conflicts) == 0 && !bytes.Equal(merged, want) {
			t.Fatalf("got the conflicts %v and\n%s\nwant\n%s", conflicts, merged, want)
		}
		outcomes[len(conflicts)] = true
	}
	if !outcomes[0] || !outcomes[1] {
		t.Errorf("the cases give only these numbers of conflicts: %v", outcomes)
	}
}

func TestAConflictIsTheLinesThatDiffer(t *testing.T) {
	_, got := Merge([]byte("a\nz\n"), []byte("a\nb\nours\nz\n"), []byte("top\na\nb\ntheirs\nmore\nz\n"))
	if want := []Edit{{OldStart: 2, OldEnd: 3, NewStart: 3, NewEnd: 5}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
