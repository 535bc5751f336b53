// Package include decides which file an #include means when there is no command line to give the search path.
package include

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

// A Request is one #include.
type Request struct {
	// From is the path of the including file.
	From   string
	Name   string
	Angled bool
	// IsSystem says that the name is that of a standard header. Only a project that implements it means its own.
	IsSystem bool
}

// A Match is a candidate that fits.
type Match struct {
	// Index is the position in the list of candidates.
	Index int
	// Tier is equal for matches that fit equally well, and lower for better ones.
	Tier int
}

type fit struct {
	index int
	// shared counts the directories that the search directory has in common with the includer.
	// distance counts its others, but for those named include.
	shared, distance int
}

// beside is the value of shared for the file next to the includer, which beats any other.
const beside = 1 << 20

// Rank returns those of some paths that a request may mean, the likeliest first: the file beside the includer, and then
// those whose path ends in the name, nearest first.
func Rank(request Request, candidates []string) []Match {
	var fits []fit
	for i, candidate := range candidates {
		if f, ok := request.fit(candidate); ok {
			f.index = i
			fits = append(fits, f)
		}
	}
	order := func(a, b fit) int { return cmp.Or(b.shared-a.shared, a.distance-b.distance) }
	slices.SortFunc(fits, func(a, b fit) int {
		return cmp.Or(order(a, b), strings.Compare(candidates[a.index], candidates[b.index]))
	})
	matches := make([]Match, len(fits))
	for i, f := range fits {
		matches[i] = Match{Index: f.index, Tier: i}
		if i > 0 && order(fits[i-1], f) == 0 {
			matches[i].Tier = matches[i-1].Tier
		}
	}
	return matches
}

func (r Request) fit(candidate string) (f fit, ok bool) {
	from := path.Dir(r.From)
	name := strings.ReplaceAll(r.Name, `\`, "/")
	if !r.Angled && candidate == path.Join(from, name) {
		return fit{shared: beside}, true
	}
	name = strings.TrimPrefix(path.Clean("/"+name), "/")
	directory, isSuffix := strings.CutSuffix("/"+candidate, "/"+name)
	if !isSuffix || candidate == r.From {
		// A library's own repo may be the directory that its users name, as in <mylib/util.h>.
		return fit{shared: -1}, !r.IsSystem && strings.HasSuffix(name, "/"+candidate)
	}
	own := strings.Split(directory, "/")[1:]
	others := strings.Split(from, "/")
	for f.shared < min(len(own), len(others)) && own[f.shared] == others[f.shared] {
		f.shared++
	}
	rest := own[f.shared:]
	for _, component := range rest {
		if component != "include" {
			f.distance++
		}
	}
	if r.IsSystem {
		// A source file's directory is not searched for <string.h>, however it names its own headers.
		return f, f.distance == 0 && len(own) > 0 && own[len(own)-1] == "include"
	}
	return f, !slices.ContainsFunc(rest, isTestDirectory)
}

// isTestDirectory is true for the directories whose headers imitate others, for the tests beside them.
func isTestDirectory(name string) bool {
	return name == "test" || name == "tests" || name == "testdata"
}

// BaseName returns the base name that all candidates for a header have.
func BaseName(name string) string { return name[strings.LastIndexAny(name, `/\`)+1:] }
