package symbolview

import (
	"cmp"
	"testing"
)

func TestReposAreOrderedByTheirNumbers(t *testing.T) {
	ordered := []string{"llvm", "llvm-9", "llvm-9.2", "llvm-9.10", "llvm-10", "llvm-10-rc", "llvm-main", "vendor-1"}
	for i, a := range ordered {
		for j, b := range ordered {
			if got := CompareRepos(a, b); cmp.Compare(got, 0) != cmp.Compare(i, j) {
				t.Errorf("%s against %s gives %d", a, b, got)
			}
		}
	}
}
