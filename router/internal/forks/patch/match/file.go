// Package match decides from a file's text alone whether it has the hunks of a patch. It knows nothing of repos or
// of how the text was fetched.
//
// A hunk is first looked for to the letter (exact.go). Failing that, its rare lines vote for places (search.go),
// both of its sides are aligned with each place token by token (align.go, compare.go), and the tokens that only one
// side explains decide (classify.go). Decide turns the results of the hunks into that of a patch.
package match

import (
	"context"
	"slices"

	"github.com/tine-search/tine/internal/linediff"
	"github.com/tine-search/tine/router/internal/forks/patch/patchfile"
)

// A File is the changes that a series makes to one file, in order. It is safe for concurrent use.
type File struct{ steps []step }

// A step is one change.
type step struct {
	*patchfile.Change
	hunks []*hunk
	// name counts the renames up to and including this step.
	name int
}

// NewFile prepares the changes to one file.
func NewFile(changes []*patchfile.Change) *File {
	f := &File{steps: make([]step, len(changes))}
	renames := 0
	for i, change := range changes {
		if change.Renames() {
			renames++
		}
		f.steps[i] = step{Change: change, name: renames}
		for j := range change.Hunks {
			f.steps[i].hunks = append(f.steps[i].hunks, newHunk(&change.Hunks[j]))
		}
	}
	return f
}

// A Version is a repo's file.
type Version struct {
	Text string
	Sum  patchfile.Sum
	// Skipped says why there is no Text, such as that the file is binary.
	Skipped string
	// Renames is how many of the series' renames its path reflects.
	Renames int
}

// Match returns a result for each hunk of each change, or one for a change without hunks.
// The version is nil if the repo lacks the file.
func (f *File) Match(ctx context.Context, version *Version) ([]Result, error) {
	m := &matcher{version: version}
	var original *text
	if version != nil {
		original = newText(version.Text)
	}
	results, err := m.matchSeries(ctx, f.steps, original)
	return slices.Concat(results...), err
}

type matcher struct{ version *Version }

// matchSeries allows for later changes that build on earlier ones, or rewrite their lines. A text that has none of them
// is matched while they are applied one by one. Any other is matched while they are taken back, the last first.
func (m *matcher) matchSeries(ctx context.Context, steps []step, original *text) ([][]Result, error) {
	results := make([][]Result, len(steps))
	t := original
	hasNone := true
	for i := 0; i < len(steps) && hasNone; i++ {
		findings, err := m.matchStep(ctx, &steps[i], t)
		if results[i] = resultsOf(findings); err != nil || len(steps) == 1 {
			return results, err
		}
		hasNone = !slices.ContainsFunc(findings, func(f finding) bool { return f.Status != Missing })
		t = steps[i].apply(t, findings, Missing)
	}
	if hasNone {
		markIfCancelled(results, original, t)
		return results, nil
	}

	t = original
	for i := range slices.Backward(steps) {
		findings, err := m.matchStep(ctx, &steps[i], t)
		if err != nil {
			return nil, err
		}
		results[i] = resultsOf(findings)
		t = steps[i].apply(t, findings, Present)
	}
	// A hunk that is not there may need the missing ones before it.
	t = original
	for i := range steps {
		findings, err := m.matchStep(ctx, &steps[i], t)
		if err != nil {
			return nil, err
		}
		for j := range findings {
			switch result := &results[i][j]; {
			case result.Status == Present:
				findings[j].Status = Present
			case findings[j].Status == Missing && !result.Exact:
				*result = findings[j].Result
			}
		}
		t = steps[i].apply(t, findings, Missing)
	}
	return results, nil
}

// markIfCancelled notes that a text needs none of a series whose changes cancel out.
func markIfCancelled(results [][]Result, before, after *text) {
	all := slices.Concat(results...)
	if slices.ContainsFunc(all, func(r Result) bool { return !r.Exact || r.Weight == 0 }) {
		return
	}
	if before == after || before != nil && after != nil && before.content == after.content {
		for _, ofStep := range results {
			for i := range ofStep {
				ofStep[i].Status = Present
				ofStep[i].Vacuous = true
				ofStep[i].Reason = "the series takes it back again"
			}
		}
	}
}

func resultsOf(findings []finding) []Result {
	results := make([]Result, len(findings))
	for i := range findings {
		results[i] = findings[i].Result
	}
	return results
}

// matchStep matches one change against a text, which is nil for a file that does not exist.
func (m *matcher) matchStep(ctx context.Context, s *step, t *text) (findings []finding, err error) {
	findings = make([]finding, max(len(s.hunks), 1))
	if result, isWhole := m.matchWhole(s, t); isWhole {
		for i := range findings {
			findings[i].Result = result
		}
	} else if findings, err = findHunks(ctx, t, s.hunks); err != nil {
		return nil, err
	}
	for i := range findings {
		f := &findings[i]
		f.Weight = s.weight(i)
		if f.Status == Present && m.version != nil && m.version.Renames < s.name {
			f.Exact = false
			f.Reason = "the file still has its old name"
		}
	}
	return findings, ctx.Err()
}

// apply returns the text with the hunks of some status flipped: those that are missing applied, or those that are
// present taken back. It leaves an adapted hunk as it is if that would conflict.
func (s *step) apply(t *text, findings []finding, status Status) *text {
	if s.OldPath == "" || s.NewPath == "" {
		switch {
		case findings[0].Status != status:
			return t
		case (status == Missing) == (s.NewPath == ""):
			return nil
		case len(s.hunks) == 0:
			return newText("")
		}
		return newText(s.hunks[0].before.content() + s.hunks[0].after.content())
	}
	var replacements []replacement
	for i, h := range s.hunks {
		f := &findings[i]
		if f.Status != status {
			continue
		}
		from, to := &h.before, &h.after
		if status == Present {
			from, to = to, from
		}
		r := replacement{span: f.lines, content: to.content()}
		if !h.isAt(from, t, r.start) {
			r.span = span{max(r.start-h.leading, 0), min(r.end+h.trailing, t.count())}
			merged, _ := linediff.Merge([]byte(from.content()), []byte(r.content), []byte(t.lines(r.start, r.end)))
			r.content = string(merged)
		}
		replacements = append(replacements, t.narrow(r))
	}
	return t.replace(replacements)
}
