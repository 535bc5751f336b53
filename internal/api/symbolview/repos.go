package symbolview

import (
	"cmp"
	"slices"
	"strings"
)

// Latest is the repo to show when several would do: of numbered releases, the last.
func Latest(repos []string) string {
	if len(repos) == 0 {
		return ""
	}
	return slices.MaxFunc(repos, CompareRepos)
}

// CompareRepos puts llvm-9 before llvm-10.
func CompareRepos(a, b string) int {
	for x, y := a, b; x != "" && y != ""; {
		i, j := leadingDigits(x), leadingDigits(y)
		if i == 0 || j == 0 {
			i, j = 1, 1
		}
		if order := cmp.Or(i-j, strings.Compare(x[:i], y[:j])); order != 0 {
			return order
		}
		x, y = x[i:], y[j:]
	}
	return len(a) - len(b)
}

func leadingDigits(text string) int { return len(text) - len(strings.TrimLeft(text, "0123456789")) }
