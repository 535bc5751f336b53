package engine

import (
	"context"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/lang/cxx/cuse"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/router/internal/xref"
	"github.com/tine-search/tine/router/internal/xref/solve"
)

// A judgedLine has at least one use that counts.
type judgedLine struct {
	number int
	// verdict is that of the use which says the most.
	verdict verdict
	columns []int
	// counts says which of the line's occurrences those are.
	counts []bool
}

type verdict struct {
	solve.Classification
	target *xref.Target
}

// A trial is an entry whose lines are being judged, a few at a time.
type trial struct {
	entry *wire.Entry
	// left are the matching lines that are still to be judged.
	left []*wire.Line
	// findings part the entry's repos by their verdicts so far.
	findings []*finding
}

// judge returns the findings of some entries, in order. It reads each file only until it has more lines than are enough.
func (s *subject) judge(ctx context.Context, entries []*wire.Entry, w *sweep) ([]*finding, error) {
	trials := make([]*trial, len(entries))
	for i, entry := range entries {
		trials[i] = &trial{entry: entry, findings: []*finding{{repos: entry.Repos, entry: entry}}}
		for j := range entry.Lines {
			if !entry.Lines[j].Context {
				trials[i].left = append(trials[i].left, &entry.Lines[j])
			}
		}
	}
	enough := w.request.Lines
	for open, count := slices.Clone(trials), enough+1; ; count *= 4 {
		open = slices.DeleteFunc(open, func(t *trial) bool {
			return len(t.left) == 0 || enough > 0 && !slices.ContainsFunc(t.findings, func(f *finding) bool { return len(f.lines) <= enough })
		})
		if len(open) == 0 {
			break
		}
		if err := s.judgeLines(ctx, open, w, count); err != nil {
			return nil, err
		}
	}
	var found []*finding
	for _, t := range trials {
		found = append(found, s.fold(t, enough)...)
	}
	slices.SortStableFunc(found, func(a, b *finding) int { return a.key.Compare(&b.key) })
	return found, nil
}

// judgeLines judges the next lines of each trial: count of them, or all if the sweep wants all.
func (s *subject) judgeLines(ctx context.Context, trials []*trial, w *sweep, count int) error {
	names := s.names()
	asked := make([]wire.Inspection, len(trials))
	taken := make([][]*wire.Line, len(trials))
	for i, t := range trials {
		if taken[i] = t.left; w.request.Lines > 0 {
			taken[i] = t.left[:min(count, len(t.left))]
		}
		if t.left = t.left[len(taken[i]):]; w.budget != nil {
			w.budget.lines -= len(taken[i])
		}
		asked[i] = wire.Inspection{FileID: wire.FileID{Path: t.entry.Key.Path, Blob: t.entry.Key.Blob}, Outline: true, Names: names}
		for _, line := range taken[i] {
			asked[i].UseLines = append(asked[i].UseLines, line.Number)
		}
	}
	inspected, err := s.index.Inspect(ctx, asked)
	if err != nil {
		return err
	}
	var jobs []solve.Job[verdict]
	for i, t := range trials {
		if inspected[i].File.Repos == nil {
			t.left = nil
			t.findings = nil // Its slice has gone, which the coverage says.
		}
		file := &solve.File{SourceFile: inspected[i].File}
		uses := withUnread(inspected[i].Uses, taken[i], names)
		inspected[i].Uses = uses
		for _, f := range t.findings {
			jobs = append(jobs, solve.Job[verdict]{Repos: f.repos, Steps: len(uses), Run: func(v *solve.View, step int) verdict {
				return s.judgeUse(v, file, &uses[step])
			}})
		}
	}
	outcomes, err := solve.Solve(ctx, s.index.Index, jobs)
	if err != nil {
		return err
	}
	for i, t := range trials {
		var parted []*finding
		for _, f := range t.findings {
			for _, outcome := range outcomes[0] {
				lines := appendJudged(slices.Clip(f.lines), inspected[i].Uses, outcome.Results, w.roles)
				parted = append(parted, &finding{repos: outcome.Repos, entry: t.entry, lines: lines})
			}
			outcomes = outcomes[1:]
		}
		t.findings = parted
	}
	return nil
}

// withUnread adds a use about which nothing is known for each line that the shard could not describe, as in an #if 0.
func withUnread(uses []cuse.Use, lines []*wire.Line, names []string) []cuse.Use {
	all := make([]cuse.Use, 0, len(uses))
	for _, line := range lines {
		had := len(all)
		for ; len(uses) > 0 && uses[0].Line <= line.Number; uses = uses[1:] {
			all = append(all, uses[0])
		}
		if len(all) > had {
			continue
		}
		for _, at := range line.Ranges {
			name := names[max(slices.Index(names, line.Text[at[0]:at[1]]), 0)]
			all = append(all, cuse.Use{Name: name, Line: line.Number, Column: line.Offset + at[0] + 1, Arguments: cuse.UnknownCount})
		}
	}
	return all
}

func (s *subject) judgeUse(v *solve.View, file *solve.File, use *cuse.Use) (best verdict) {
	for _, target := range s.targets {
		if target.Name == use.Name && !best.Resolved {
			if judged := target.Classify(v, file, use); judged.Refers {
				best = verdict{judged, target}
			}
		}
	}
	return best
}

// weight orders the verdicts on one line.
func (v *verdict) weight() int {
	weight := [...]int{symbol.Reference: 0, symbol.Derived: 2, symbol.Override: 4, symbol.Declaration: 6, symbol.Definition: 8}[v.Role]
	if v.Resolved {
		weight++
	}
	return weight
}

func appendJudged(lines []judgedLine, uses []cuse.Use, verdicts []verdict, roles uint) []judgedLine {
	for start, end := 0, 0; start < len(uses); start = end {
		line := judgedLine{number: uses[start].Line}
		for ; end < len(uses) && uses[end].Line == line.number; end++ {
			v := &verdicts[end]
			counts := v.Refers && (roles == 0 || roles&(1<<v.Role) != 0)
			if line.counts = append(line.counts, counts); !counts {
				continue
			}
			if len(line.columns) == 0 || v.weight() > line.verdict.weight() {
				line.verdict = *v
			}
			line.columns = append(line.columns, uses[end].Column)
		}
		if len(line.columns) > 0 {
			lines = append(lines, line)
		}
	}
	return lines
}

// fold joins the findings of a trial that show the same, and gives them their keys.
func (s *subject) fold(t *trial, enough int) (folded []*finding) {
	sameLine := func(a, b judgedLine) bool {
		return a.number == b.number && a.verdict.Classification == b.verdict.Classification && slices.Equal(a.columns, b.columns)
	}
	for _, f := range t.findings {
		if enough > 0 && len(f.lines) > enough {
			// Of the next line it only matters that there is one.
			f.lines = append(f.lines[:enough:enough], judgedLine{})
		}
		switch same := slices.IndexFunc(folded, func(other *finding) bool { return slices.EqualFunc(f.lines, other.lines, sameLine) }); {
		case len(f.lines) == 0:
		case same >= 0:
			folded[same].repos = roaring.Or(folded[same].repos, f.repos)
		default:
			folded = append(folded, f)
		}
	}
	for _, f := range folded {
		f.key = t.entry.Key
		f.key.Repo = s.RepoNames(f.repos)[0]
	}
	return folded
}
