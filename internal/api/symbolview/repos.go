package symbolview

import (
	"cmp"
	"slices"
	"strings"
)

// Latest returns the last repo in the order of CompareRepos. It is the one to show when several would do.
func Latest(repos []string) string {
	if len(repos) == 0 {
		return ""
	}
	return slices.MaxFunc(repos, CompareRepos)
}

// CompareRepos orders names naturally, so that llvm-9 comes before llvm-10.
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
