package query

import "fmt"

// FileTraits are what lang: and is: ask about a file. A *detect.Traits converts to a pointer to it.
type FileTraits struct {
	Language                  string
	Generated, Test, Vendored bool
}

// Passes evaluates a filter for a file in a repo. It reads only the arguments that [DependsOn] reports,
// so the others may be zero. It panics if the filter has a term in it.
func Passes(filter Expr, repo, path string, traits *FileTraits) bool {
	switch f := filter.(type) {
	case And:
		for _, part := range f {
			if !Passes(part, repo, path, traits) {
				return false
			}
		}
		return true
	case Or:
		for _, part := range f {
			if Passes(part, repo, path, traits) {
				return true
			}
		}
		return false
	case *Not:
		return !Passes(f.Of, repo, path, traits)
	case *Repo:
		return f.Match(repo)
	case *Path:
		return f.Match(path)
	case *Lang:
		return traits.Language == f.Name
	case *Is:
		return traits.has(f.Trait)
	}
	panic(fmt.Sprintf("query: %T is not a filter", filter))
}

func (t *FileTraits) has(trait Trait) bool {
	return trait == Generated && t.Generated || trait == Test && t.Test || trait == Vendored && t.Vendored
}
