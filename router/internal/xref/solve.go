package xref

import (
	"context"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/lang/symbol"
)

// A View is the index as some repos see it. Its methods may only be called by a Job's Run.
type View struct {
	index *Index
	repos *roaring.Bitmap
	count uint64

	contexts   map[contextKey]*scope
	identities map[Def]*identity
	overridden map[Place][]link
	anchors    map[*table]map[string][]Def
	records    map[recordQuestion][]meaning
	// active are the definitions that are being followed, so that a cycle ends. effort counts them all.
	active []*symbol.Symbol
	effort int
}

// A Job is some steps to take for some repos. Run must have no effects, since it is stopped and repeated.
type Job[Result any] struct {
	Repos *roaring.Bitmap
	Steps int
	Run   func(v *View, step int) Result
}

// An Outcome has the result of each of a job's steps, for some repos that agree on them all.
type Outcome[Result any] struct {
	Repos   *roaring.Bitmap
	Results []Result
}

// An interruption unwinds a step. If part is set, only those of the view's repos have what the step came upon.
type interruption struct{ part *roaring.Bitmap }

type progress[Result any] struct {
	Outcome[Result]
	job  int
	left []int
}

// Solve returns the outcomes of each job, whose repos part those of the job.
func Solve[Result any](ctx context.Context, x *Index, jobs []Job[Result]) ([][]Outcome[Result], error) {
	outcomes := make([][]Outcome[Result], len(jobs))
	var waiting []progress[Result]
	for i, job := range jobs {
		if job.Repos.IsEmpty() {
			continue
		}
		p := progress[Result]{Outcome: Outcome[Result]{job.Repos, make([]Result, job.Steps)}, job: i, left: make([]int, job.Steps)}
		for step := range p.left {
			p.left[step] = step
		}
		waiting = append(waiting, p)
	}
	for len(waiting) > 0 {
		ready := waiting
		waiting = nil
		for i := 0; i < len(ready); i++ {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			p := ready[i]
			switch part := p.advance(x.view(p.Repos), jobs[p.job].Run); {
			case part != nil:
				rest := progress[Result]{Outcome[Result]{roaring.AndNot(p.Repos, part), slices.Clone(p.Results)}, p.job, slices.Clone(p.left)}
				p.Repos = part
				ready = append(ready, p, rest)
			case len(p.left) > 0:
				waiting = append(waiting, p)
			default:
				outcomes[p.job] = append(outcomes[p.job], p.Outcome)
			}
		}
		if err := x.fetch(ctx); err != nil {
			return nil, err
		}
	}
	for _, ofJob := range outcomes {
		slices.SortFunc(ofJob, func(a, b Outcome[Result]) int { return int(a.Repos.Minimum()) - int(b.Repos.Minimum()) })
	}
	return outcomes, nil
}

// advance takes the steps that it can, until one finds that the repos differ.
func (p *progress[Result]) advance(v *View, run func(*View, int) Result) (part *roaring.Bitmap) {
	left := p.left[:0]
	for _, step := range p.left {
		if part == nil {
			v.active, v.effort = v.active[:0], 0
			stopped := attempt(func() { p.Results[step] = run(v, step) })
			if stopped == nil {
				continue
			}
			part = stopped.part
		}
		left = append(left, step)
	}
	p.left = left
	return part
}

func attempt(step func()) (stopped *interruption) {
	defer func() {
		if cause := recover(); cause != nil {
			var isOurs bool
			if stopped, isOurs = cause.(*interruption); !isOurs {
				panic(cause)
			}
		}
	}()
	step()
	return nil
}

func (x *Index) view(repos *roaring.Bitmap) *View {
	var buffer [64]byte
	key := buffer[:0]
	repos.Iterate(func(id uint32) bool {
		key = append(key, byte(id), byte(id>>8), byte(id>>16), byte(id>>24))
		return true
	})
	v := x.views[string(key)]
	if v == nil {
		v = &View{
			index: x, repos: repos, count: repos.GetCardinality(),
			contexts: map[contextKey]*scope{}, identities: map[Def]*identity{}, overridden: map[Place][]link{},
			anchors: map[*table]map[string][]Def{}, records: map[recordQuestion][]meaning{},
		}
		x.views[string(key)] = v
	}
	return v
}

// Within says whether the view's repos are among some. If only part of them are, the step is run again for each part.
func (v *View) Within(repos *roaring.Bitmap) bool {
	shared := v.repos.AndCardinality(repos)
	if shared != 0 && shared != v.count {
		panic(&interruption{part: roaring.And(v.repos, repos)})
	}
	return shared != 0
}

// Present returns those of some symbols that the view's repos have.
func (v *View) Present(defs []Def) []Def {
	var present []Def
	for _, d := range defs {
		if v.Within(d.File.Repos) {
			present = append(present, d)
		}
	}
	return present
}

func (v *View) table(lookup wire.Lookup) *table {
	t := v.index.table(lookup)
	if t == nil {
		panic(&interruption{})
	}
	return t
}

// Lookup returns the symbols for a lookup in all the selected repos. Pick from them before calling Present,
// or the repos are parted over files that make no difference.
func (v *View) Lookup(lookup wire.Lookup) []Def { return v.table(lookup).defs }

func namedLookup(name string) wire.Lookup { return wire.Lookup{Name: name} }

func (v *View) named(name string) *table { return v.table(namedLookup(name)) }

func (v *View) outline(file *File) *outline {
	o := v.index.outline(file)
	if o == nil {
		panic(&interruption{})
	}
	return o
}

// Outline returns a file's outline.
func (v *View) Outline(file *File) *symbol.Reader { return &v.outline(file).reader }

// InFile returns a file's symbols of a name, hints included.
func (v *View) InFile(file *File, name string) []Def {
	o := v.outline(file)
	symbols, known := o.named[name]
	if !known {
		symbols = o.reader.Candidates(name)
		o.named[name] = symbols
	}
	defs := make([]Def, len(symbols))
	for i := range symbols {
		defs[i] = Def{&symbols[i], file}
	}
	return defs
}

const (
	// deepest and mostEffort bound the definitions that one step follows, in a chain and in all. Real code needs a tenth.
	deepest    = 96
	mostEffort = 20_000
)

// enter says whether a definition may be followed. If so, the caller calls leave.
// A template may be entered a few times over, as in Vector<Vector<int>>.
func (v *View) enter(s *symbol.Symbol) bool {
	const mostRepeats = 3
	repeats := 0
	for _, active := range v.active {
		if active == s {
			repeats++
		}
	}
	if v.effort++; repeats >= mostRepeats || len(v.active) >= deepest || v.effort > mostEffort {
		return false
	}
	v.active = append(v.active, s)
	return true
}

func (v *View) leave() { v.active = v.active[:len(v.active)-1] }
