package cxx

import (
	"path"
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/router/internal/xref/solve"
)

func isSource(f *solve.File) bool { return symbol.IsSource(f.Path) }

func isFragment(f *solve.File) bool { return symbol.IsFragment(f.Path) }

// floats says whether a symbol is in whichever scope its file is included in.
func floats(d solve.Def) bool {
	return d.Namespace == "" && d.Qualifier == "" && d.Kind != symbol.Macro && isFragment(d.File) || d.Flags&symbol.Fragment != 0
}

func isType(d solve.Def) bool {
	return d.Kind == symbol.Class || d.Kind == symbol.Enum || d.Kind == symbol.Typedef
}

func isForward(d solve.Def) bool {
	return d.Role == symbol.Declaration && (d.Kind == symbol.Class || d.Kind == symbol.Enum)
}

func isFunction(d solve.Def) bool { return d.Kind == symbol.Function || d.Kind == symbol.Method }

func isConstructor(d solve.Def) bool {
	_, class := symbol.Split(d.Scope)
	return isFunction(d) && class == d.Name && d.Type == ""
}

// isMember says whether a class or a scoped enum is around a symbol.
func isMember(d solve.Def) bool { return d.Scope != d.Namespace }

// accepts says whether a symbol can be used with a number of arguments, which may be no count.
func accepts(d solve.Def, arguments int) bool {
	return arguments < 0 || !isFunction(d) || int(d.Signature.Required) <= arguments && arguments <= int(d.Signature.Accepted)
}

// includes says whether one file names another in an #include.
func (v *view) includes(file, other *solve.File) bool {
	return slices.ContainsFunc(v.outline(file).includes()[path.Base(other.Path)], func(written string) bool {
		if strings.HasPrefix(written, ".") {
			written = strings.TrimLeft(written, "./")
		}
		rest, found := strings.CutSuffix(other.Path, written)
		return found && (rest == "" || strings.HasSuffix(rest, "/"))
	})
}

// sharedFolders counts the leading folders of two paths that are the same.
func sharedFolders(a, b string) int {
	count := 0
	for i := 0; i < len(a) && i < len(b) && a[i] == b[i]; i++ {
		if a[i] == '/' {
			count++
		}
	}
	return count
}

// The steps of nearness. Below them it counts shared folders, twice each.
const (
	outOfSight = -1
	sameStem   = 1000
	included   = 2000
	sameFile   = 3000
)

// nearness says how likely the code in a scope is to see what a file declares.
// Without a build, the includes of includes are not followed: any header that is no test's is in sight.
func (v *view) nearness(from *scope, other *solve.File) int {
	user := from.file
	switch {
	case other.Path == user.Path:
		return sameFile
	case from.host != nil && other.Path == from.host.Path:
		return sameFile - 1
	}
	shared := sharedFolders(user.Path, other.Path)
	if from.host != nil {
		shared = max(shared, sharedFolders(from.host.Path, other.Path))
	}
	near := 2 * shared
	if strings.Contains(other.Path, "include/") {
		near++
	}
	switch {
	case v.includes(user, other) || from.host != nil && v.includes(from.host, other):
		return included + near
	case isSource(other) || other.Test && (!user.Test || shared < 2):
		return outOfSight
	case stem(user.Path) == stem(other.Path):
		return sameStem + near
	}
	return near
}

func stem(file string) string {
	name, _, _ := strings.Cut(path.Base(file), ".")
	return name
}

// A sighting is a symbol with its nearness.
type sighting struct {
	solve.Def
	nearness int
}

// inSight appends those of some symbols that the view has and that a scope may see.
func (v *view) inSight(dst []sighting, from *scope, defs []solve.Def, wanted func(solve.Def) bool) []sighting {
	for _, d := range defs {
		if !wanted(d) || !v.Repos().Intersects(d.File.Repos) {
			continue
		}
		if nearness := v.nearness(from, d.File); nearness != outOfSight && v.Within(d.File.Repos) {
			dst = append(dst, sighting{d, nearness})
		}
	}
	return dst
}

func rank(yes bool) int {
	if yes {
		return 0
	}
	return 1
}

// sortSightings puts first what fits the call, then what is more than a forward declaration, then what is near.
func sortSightings(seen []sighting, arguments int) {
	weight := func(s sighting) int {
		isEcho := s.Kind == symbol.Typedef && s.Type == s.Name
		misfit := rank(accepts(s.Def, arguments))*4 + rank(!isForward(s.Def) && !isEcho)*2 + rank(s.Flags&symbol.Specialization == 0)
		// In a tie, what seems global is likely in a namespace that a macro opens.
		return 2*(misfit*2*sameFile-s.nearness) + rank(s.Scope != "")
	}
	slices.SortStableFunc(seen, func(a, b sighting) int { return weight(a) - weight(b) })
}
