package preprocess

import (
	"math"
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/lang/cxx/token"
)

// Headers finds included files.
type Headers interface {
	// Find returns no file for a header that is missing.
	Find(from *File, include Include) Header
}

// A Header is the answer to an #include.
type Header struct {
	File *File
	// Ambiguous says that another file fits the name just as well.
	Ambiguous bool
	// IsSystem marks a header whose declarations are global wherever it is included.
	IsSystem bool
}

// A Config says how to run the preprocessor.
type Config struct {
	Headers Headers
	// Prelude are the files that come before the main one, such as the predefined macros.
	Prelude []*File
	// Reach has positions whose conditionals take the arms that hold them. One with no file is ignored.
	Reach []Reach
	// IsCancelled may be nil. Once it is true, the unit is truncated and its streams end.
	IsCancelled func() bool
	// OnLarge may be nil. It is called once if the unit grows large, and may wait for memory.
	OnLarge func()
}

// A Unit is a translation unit whose directives have been followed. It is not safe for concurrent use.
type Unit struct {
	// Inclusions are in the order in which they start.
	Inclusions []*Inclusion
	// Truncated says that a bound was passed, so that part of the unit is missing.
	Truncated bool
	// Skipped are the includes of a project's own headers that a header leaves out on an assumption about the build.
	Skipped []Reach
	// HasGaps says that a parser skipped code which is nested too deeply. The code around it is whole.
	HasGaps bool

	config Config
	*buffers
	once map[*File]bool
	// time counts the directives that have been followed.
	time int32
	// expanded and read count towards maxExpandedTokens and maxFileTokens.
	expanded int
	read     int
	// directives and bytes are those of all inclusions, in any arm.
	directives, bytes int
	// searched counts towards maxSearchedBytes.
	searched int
	polls    int
}

// Run follows the directives of a main file.
func Run(main *File, config Config) *Unit {
	u := &Unit{config: config, buffers: bufferPool.Get().(*buffers), once: map[*File]bool{}, time: 1}
	files := slices.Clip(config.Prelude)
	for _, reach := range config.Reach {
		files = append(files, reach.assumptions()...)
	}
	for _, file := range append(files, main) {
		inclusion := u.newInclusion(file)
		inclusion.isSystem = file != main
		u.follow(inclusion)
	}
	return u
}

func (u *Unit) follow(in *Inclusion) {
	directives := in.File.directives
	in.unit = u
	in.times = u.times.take(len(directives) + 1)
	in.Index = len(u.Inclusions)
	u.Inclusions = append(u.Inclusions, in)
	u.directives += len(directives)
	u.bytes += len(in.File.Text)
	nesting := braceCounter{in: in}
	for i := 0; ; i++ {
		u.poll()
		u.time++
		in.times[i] = u.time
		in.shape = mix(in.shape, uint64(i))
		if i == len(directives) {
			return
		}
		if u.time > maxDirectives {
			u.Truncated = true
			return
		}
		switch d := &directives[i]; {
		case d.continues:
			i = in.File.endOfConditional(i)
		case d.startsArm():
			i = u.chooseArm(in, i)
		case d.kind == defineDirective || d.kind == undefDirective:
			u.macros.add(in, d, u.time+1)
		case d.isInclude():
			u.include(in, i, &nesting)
		case d.isPragmaOnce():
			u.once[in.File] = true
		}
		if i == len(directives) {
			return
		}
	}
}

func (f *File) endOfConditional(i int) int {
	for i < len(f.directives) && f.directives[i].kind != endifDirective {
		i = int(f.directives[i].next)
	}
	return i
}

// request returns what an #include asks for.
func (in *Inclusion) request(index int) (_ Include, isValid bool) {
	d := &in.File.directives[index]
	if len(d.name) > 1 {
		return in.File.include(index), true
	}
	name := d.name
	if name == "" {
		name = headerName(token.Join(in.expandOperands(index).all()))
	}
	if len(name) < 2 {
		return Include{}, false
	}
	isNext := d.kind == includeNextDirective
	return Include{Name: name[1:], Angled: name[0] == '<', Next: isNext, Offset: d.start, Index: -1}, true
}

func (u *Unit) include(in *Inclusion, index int, nesting *braceCounter) {
	request, isValid := in.request(index)
	if !isValid {
		return
	}
	header := u.config.Headers.Find(in.File, request)
	file := header.File
	if file == nil || file.guard != 0 && u.macros.isDefined(file.guard, u.time) || u.once[file] || in.repeats(file) {
		return
	}
	if in.depth >= maxIncludeDepth || u.isFull() {
		u.Truncated = true
		return
	}
	child := u.newInclusion(file)
	child.Parent = in
	child.Ambiguous = in.Ambiguous || header.Ambiguous
	child.directive = int32(index)
	child.depth = in.depth + 1
	child.isSystem = header.IsSystem
	if !header.IsSystem && (in.Root != in || nesting.isInside(index)) {
		child.Root = in.Root
		child.via = append(slices.Clip(in.via), int32(index))
		in.spliced = append(in.spliced, child)
	}
	u.follow(child)
	if child.Root != child {
		in.shape = mix(mix(in.shape, file.hash), child.shape)
	}
}

// repeats ends a cycle of files without guards. A file may include itself once, as some lists do.
func (in *Inclusion) repeats(file *File) bool {
	count := 0
	for ; in != nil; in = in.Parent {
		if in.File == file {
			count++
		}
	}
	return count > 1
}

// A braceCounter follows the depth of braces as far as the includes of a file need it.
type braceCounter struct {
	in             *Inclusion
	segment, brace int
	depth          int
}

// isInside says whether a directive is within braces other than those of extern "C".
func (c *braceCounter) isInside(directive int) bool {
	f := c.in.File
	for ; c.segment <= directive; c.segment++ {
		_, end := f.segment(c.segment)
		for ; c.brace < len(f.braces) && f.braces[c.brace] < end; c.brace++ {
			offset := f.braces[c.brace]
			switch {
			case c.in.times[c.segment] == 0:
			case f.Text[offset] == '}':
				c.depth = max(c.depth-1, 0)
			case c.depth > 0 || !strings.HasSuffix(strings.TrimRight(f.Text[:offset], " \t\r\n"), `"`):
				c.depth++
			}
		}
	}
	return c.depth > 0
}

// End is a time after the whole unit.
const End = math.MaxInt32

// MacroAt returns the macro of a name at a time, and the inclusion that defined it.
func (u *Unit) MacroAt(name string, time int32) (*Macro, *Inclusion) {
	macro := u.macros.find(token.Hash(name), time)
	if macro == nil {
		return nil, nil
	}
	return macro, u.macros.event(token.Hash(name), time).inclusion
}

// IsMacro says whether the unit defines or undefines a name anywhere.
func (u *Unit) IsMacro(name string) bool { return u.macros.event(token.Hash(name), End) != nil }

// Names says whether the unit has a file with one of some base names, or an #include of one in a skipped arm.
func (u *Unit) Names(baseNames []string) bool {
	isWanted := func(name string) bool {
		return slices.ContainsFunc(baseNames, func(baseName string) bool {
			rest, found := strings.CutSuffix(name, baseName)
			return found && (rest == "" || strings.ContainsAny(rest[len(rest)-1:], `/"<`))
		})
	}
	for _, in := range u.Inclusions {
		if isWanted(in.File.Path) {
			return true
		}
		for i := range in.File.directives {
			if d := &in.File.directives[i]; in.times[i] == 0 && d.isInclude() && isWanted(d.name) {
				return true
			}
		}
	}
	return false
}
