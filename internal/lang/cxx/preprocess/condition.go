package preprocess

import (
	"sort"
	"strings"

	"github.com/tine-search/tine/internal/lang/cxx/token"
)

// chooseArm returns the directive of the conditional after which text is kept: an arm's, or the #endif.
func (u *Unit) chooseArm(in *Inclusion, first int) int {
	f := in.File
	for _, reach := range u.config.Reach {
		if arm, found := reach.arm(f, first); found {
			return arm
		}
	}
	isAssumed := false
	for i := first; ; i = int(f.directives[i].next) {
		if i == len(f.directives) || f.directives[i].kind == endifDirective {
			if isAssumed {
				u.noteSkippedIncludes(in, first)
			}
			return i
		}
		holds, isCertain := u.holds(in, i)
		isAssumed = isAssumed || !isCertain
		if !holds {
			continue
		}
		if isAssumed && i != first && f.isError(i) {
			// No build takes this arm, so some macro that only the build defines picks another.
			i = first
		}
		if isAssumed && f.hasAlternative(i) {
			in.assumed = append(in.assumed, assumption{arm: i, outer: in.assumptionAt(f.directives[i].start)})
		}
		return i
	}
}

// noteSkippedIncludes is for a conditional of which no arm was taken, perhaps for want of a macro that builds define.
func (u *Unit) noteSkippedIncludes(in *Inclusion, first int) {
	const maxSkipped = 16
	f := in.File
	for i := first + 1; i < int(f.directives[first].next) && len(u.Skipped) < maxSkipped && f.guard != 0 && first > 0; i++ {
		if d := &f.directives[i]; d.isInclude() && strings.HasPrefix(d.name, `"`) {
			u.Skipped = append(u.Skipped, Reach{File: f, Offset: d.start})
			return
		}
	}
}

func (f *File) isError(arm int) bool {
	return int(f.directives[arm].next) == arm+2 && f.directives[arm+1].kind == errorDirective
}

func (f *File) hasAlternative(arm int) bool {
	d := &f.directives[arm]
	return d.continues || int(d.next) < len(f.directives) && f.directives[d.next].kind != endifDirective
}

// holds evaluates the condition of an arm. It is not certain if it rests on a macro that a build could set.
func (u *Unit) holds(in *Inclusion, arm int) (holds, isCertain bool) {
	d := &in.File.directives[arm]
	switch d.kind {
	case elseDirective:
		return true, true
	case ifdefDirective, ifndefDirective:
		return u.isDefined(d.name) == (d.kind == ifdefDirective), u.isSettled(d.name)
	}
	o := d.outcome.Load()
	if o == nil || !o.appliesTo(u) {
		o = u.evaluate(in, arm)
	}
	isCertain = !o.isAssumed
	for _, name := range o.tested {
		isCertain = isCertain && u.isSettled(name)
	}
	return o.holds, isCertain
}

// An outcome is the value of an #if, for as long as some macros stay the same.
type outcome struct {
	holds, isAssumed bool
	macros           []macroLookup
	// tested are the macros that it expands or asks about.
	tested []string
}

func (o *outcome) appliesTo(u *Unit) bool {
	for _, lookup := range o.macros {
		if u.macros.find(lookup.name, u.time).identity() != lookup.macro {
			return false
		}
	}
	return true
}

func (u *Unit) evaluate(in *Inclusion, arm int) *outcome {
	stream := in.expandOperands(arm)
	stream.recorder = &Recorder{seen: map[uint64]int{}}
	e := evaluator{unit: u, in: in, stream: stream}
	stream.onExpand = func(name string) { e.tested = append(e.tested, name) }
	e.advance()
	o := &outcome{holds: e.conditional() != 0}
	o.isAssumed, o.tested, o.macros = e.isAssumed, e.tested, stream.recorder.lookups
	if !e.askedForHeader && !u.Truncated {
		in.File.directives[arm].outcome.Store(o)
	}
	return o
}

func (u *Unit) isDefined(name string) bool {
	if strings.HasPrefix(name, "__") {
		if _, isBuiltin := featureTests[name]; isBuiltin {
			return true
		}
	}
	return u.macros.isDefined(token.Hash(name), u.time)
}

// isSettled says whether the sources decide a macro, and not the compiler or its command line.
func (u *Unit) isSettled(name string) bool {
	event := u.macros.event(token.Hash(name), u.time)
	if name == "__cplusplus" || event == nil {
		return name == "__cplusplus"
	}
	return !event.inclusion.isSystem && event.inclusion.assumedArm(event.directive.start) < 0
}

// assumedArm returns the innermost arm around an offset that was taken on an assumption, or -1.
func (in *Inclusion) assumedArm(offset int32) int {
	if i := in.assumptionAt(offset); i >= 0 {
		return in.assumed[i].arm
	}
	return -1
}

// An assumption is an arm that was taken on one. outer is the index of the assumption around it, or -1.
type assumption struct{ arm, outer int }

// assumptionAt returns the index of the innermost assumption around an offset, or -1.
func (in *Inclusion) assumptionAt(offset int32) int {
	i := sort.Search(len(in.assumed), func(i int) bool { return in.File.directives[in.assumed[i].arm].end > offset }) - 1
	for depth := 0; i >= 0 && depth < maxNesting; depth++ {
		if _, end := in.File.armRange(in.assumed[i].arm); offset < end {
			return i
		}
		i = in.assumed[i].outer
	}
	return -1
}

func (f *File) armRange(arm int) (start, end int32) {
	_, end = f.segment(int(f.directives[arm].next))
	return f.directives[arm].end, end
}

// HasRival says whether a name declared at an offset also stands in another arm, which another build would take
// instead. Arms that also hold its use do not count.
func (in *Inclusion) HasRival(name string, offset int32, use token.Pos) bool {
	f := in.File
	for arm := in.assumedArm(offset); arm >= 0; arm = in.assumedArm(f.directives[arm].start) {
		if start, end := f.armRange(arm); use.File == f.File && start <= use.Offset && use.Offset < end {
			return false
		}
		first := int(f.directives[arm].first)
		for other := first; other < len(f.directives) && f.directives[other].startsArm(); {
			if start, end := f.armRange(other); other != arm && in.unit.mayContain(f.Text[start:end], name) {
				return true
			}
			other = int(f.directives[other].next)
		}
	}
	return false
}

// Mentions says whether the text has a word anywhere.
func (f *File) Mentions(word string) bool { return containsWord(f.Text, word) }

func (u *Unit) mayContain(text, word string) bool {
	const bytesPerSearch = 64
	u.searched += len(text) + bytesPerSearch
	return u.searched > maxSearchedBytes || containsWord(text, word)
}

func containsWord(text, word string) bool {
	for from := 0; word != ""; {
		at := strings.Index(text[from:], word)
		if at < 0 {
			break
		}
		at += from
		from = token.WordEnd(text, at+len(word))
		if token.WordStart(text, at) == at && from == at+len(word) {
			return true
		}
	}
	return false
}

// An evaluator computes the expression of an #if. What it cannot read counts as zero.
type evaluator struct {
	unit           *Unit
	in             *Inclusion
	stream         *Stream
	token          token.Token
	depth          int
	isAssumed      bool
	askedForHeader bool
	tested         []string
}

func (e *evaluator) advance() { e.token = e.stream.expanded() }

func (e *evaluator) conditional() int64 {
	value := e.binary(1)
	if e.token.Text != "?" || e.depth > maxNesting {
		return value
	}
	e.depth++
	e.advance()
	then := e.conditional()
	e.advance()
	otherwise := e.conditional()
	e.depth--
	if value != 0 {
		return then
	}
	return otherwise
}

func (e *evaluator) binary(minPrecedence int) int64 {
	value := e.unary()
	for {
		if e.token.Text == ">" && e.stream.accept(">") {
			e.token.Text = ">>"
		}
		operator := e.token.Text
		precedence := token.Precedence(operator)
		if precedence < minPrecedence {
			return value
		}
		e.advance()
		value, _ = token.ApplyBinary(operator, value, e.binary(precedence+1))
	}
}

func (e *evaluator) unary() (value int64) {
	t := e.token
	if e.depth > maxNesting {
		return 0
	}
	e.depth++
	switch {
	case t.Kind == token.Identifier:
		value = e.identifier(t.Text)
		e.advance()
	case t.Text == "(":
		e.advance()
		value = e.conditional()
		e.advance()
	case t.Kind == token.Punctuator:
		e.advance()
		value, _ = token.ApplyUnary(t.Text, e.unary())
	default:
		value, _ = t.Integer()
		e.advance()
	}
	e.depth--
	return value
}

// featureTests are the compiler's own operators, with the answer that is assumed.
var featureTests = map[string]int64{
	"__has_attribute": 1, "__has_builtin": 1, "__has_cpp_attribute": 1, "__has_include": 1, "__has_include_next": 1,
	"__has_feature": 0, "__has_extension": 0, "__has_warning": 0, "__has_declspec_attribute": 0, "__has_c_attribute": 0,
	"__is_identifier": 0,
}

func (e *evaluator) identifier(name string) int64 {
	switch name {
	case "true", "false":
		return token.Truth(name == "true")
	case "defined":
		isParenthesized := e.stream.accept("(")
		operand := e.stream.unexpanded().Text
		if isParenthesized {
			e.stream.accept(")")
		}
		e.tested = append(e.tested, operand)
		e.stream.macro(operand) // The outcome depends on it.
		return token.Truth(e.unit.isDefined(operand))
	}
	e.isAssumed = true
	if !e.stream.accept("(") {
		return 0
	}
	arguments, _ := e.stream.arguments(1)
	if header := headerName(token.Join(arguments[0])); strings.HasPrefix(name, "__has_include") && len(header) > 1 {
		include := Include{Name: header[1:], Angled: header[0] == '<', Index: -1}
		e.askedForHeader = true
		return token.Truth(e.unit.config.Headers.Find(e.in.File, include).File != nil)
	}
	return featureTests[name]
}
