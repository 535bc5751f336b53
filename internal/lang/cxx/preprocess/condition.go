package preprocess

import (
	"slices"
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
	// Only guarded headers count, and their first conditional is the guard itself.
	if f.guard == 0 || first == 0 || len(u.Skipped) >= maxSkipped {
		return
	}
	for i := first + 1; i < int(f.directives[first].next); i++ {
		if d := &f.directives[i]; d.isInclude() && strings.HasPrefix(d.name, `"`) {
			u.Skipped = append(u.Skipped, Reach{File: f, Offset: d.start})
			return
		}
	}
}

// isError says whether the only directive in an arm is an #error.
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
		isDefined := u.macros.isDefined(d.nameHash, u.time) || featureTestHashes[d.nameHash]
		return isDefined == (d.kind == ifdefDirective), u.isSettled(d.nameHash)
	}
	o := u.evaluate(in, arm)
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
	// tested are the hashes of the macros that it expands or asks about.
	tested []uint64
}

func (o *outcome) appliesTo(u *Unit) bool {
	for _, lookup := range o.macros {
		if u.macros.find(lookup.name, u.time).identity() != lookup.macro {
			return false
		}
	}
	return true
}

// evaluate computes an #if. It caches the outcome unless that depends on which headers exist, or on a bound.
func (u *Unit) evaluate(in *Inclusion, arm int) *outcome {
	d := &in.File.directives[arm]
	var known []*outcome
	if outcomes := d.outcomes.Load(); outcomes != nil {
		known = *outcomes
	}
	for _, o := range known {
		if o.appliesTo(u) {
			return o
		}
	}
	stream := in.expandOperands(arm)
	stream.recorder = recorders.Get().(*Recorder)
	defer stream.recorder.release()
	e := evaluator{unit: u, in: in, stream: stream}
	stream.onExpand = func(name string) { e.tested = append(e.tested, name) }
	e.advance()
	o := &outcome{holds: e.conditional() != 0}
	o.isAssumed = e.isAssumed
	for _, name := range e.tested {
		o.tested = append(o.tested, token.Hash(name))
	}
	o.macros = slices.Clone(stream.recorder.lookups)
	if !e.askedForHeader && !u.Truncated {
		// A list's #if asks which of its macros the includer has defined, and each includer defines another.
		const maxOutcomes = 64
		d.outcomes.Store(new(slices.Concat([]*outcome{o}, known[:min(len(known), maxOutcomes-1)])))
	}
	return o
}

var featureTestHashes = func() map[uint64]bool {
	hashes := map[uint64]bool{}
	for name := range featureTests {
		hashes[token.Hash(name)] = true
	}
	return hashes
}()

func (u *Unit) isDefined(name string) bool {
	hash := token.Hash(name)
	return u.macros.isDefined(hash, u.time) || featureTestHashes[hash]
}

var cplusplusHash = token.Hash("__cplusplus")

// isSettled says whether the sources decide a macro, and not the compiler or its command line.
func (u *Unit) isSettled(name uint64) bool {
	event := u.macros.event(name, u.time)
	if name == cplusplusHash || event == nil {
		return name == cplusplusHash
	}
	return !event.inclusion.isSystem && event.inclusion.assumedArm(event.directive.start) < 0
}

func (f *File) armRange(arm int) (start, end int32) {
	_, end = f.segment(int(f.directives[arm].next))
	return f.directives[arm].end, end
}
