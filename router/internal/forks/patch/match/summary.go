package match

import "slices"

// A Status says whether a text has a hunk, or a repo a patch.
type Status uint8

// The values of a Status. A hunk is never Partial.
const (
	Inapplicable Status = iota
	Missing
	Partial
	Present
)

// A Result is what a file has of one hunk.
type Result struct {
	Status Status
	// Exact says that the file has the hunk's old or new lines to the letter, with their context.
	Exact bool
	// Line is that of the first change, from 1.
	Line   int
	Reason string
	// Weight is the size of the change, and Support that of the code that was found.
	Weight, Support int
	// Similarity says how like the hunk the place is, up to 1.
	Similarity float64
	// Vacuous says that the status rests on an absence, so that it would hold for any unrelated repo too.
	Vacuous bool
	// Unchecked says that there was nothing to compare, as for a binary file.
	Unchecked bool
	// Moved says that the file is not where the patch expects it, so that the hunk would not apply as it is.
	Moved bool
	// Untouched says that a missing hunk's old code is there much as the patch has it.
	Untouched bool
	// InPart says that a missing hunk has several changes, some of which are there.
	InPart bool
	// LikelyLine, if not zero, is where the file has enough of the change to count if the rest of the patch is there.
	LikelyLine int
}

// IsDistinctive reports whether the code that was found is too like the hunk's to be any other,
// even in a file that the patch does not name.
func (r *Result) IsDistinctive() bool {
	return r.Status != Inapplicable && r.Similarity >= closeSimilarity &&
		(r.Support >= 2*lineWeight || r.Exact && r.Support >= lineWeight)
}

// A Summary is what a repo has of a patch.
type Summary struct {
	Status         Status
	Exact, Applies bool
	// Unchecked says that no hunk could be compared.
	Unchecked bool
}

const (
	// minAdopted is the share of a patch that a repo must have, for the rest to be put down to adaptation.
	minAdopted = 0.65
	// minCertain is how much of that must be beyond doubt.
	minCertain = 0.1
)

// Decide sums up the hunks of a patch. A backport leaves out or rewrites the hunks whose code the fork does not have,
// so those do not keep a patch from being present. One hunk that is plainly not applied does.
// If the patch is present, so are its likely hunks, and Decide changes their results.
func Decide(results []Result) Summary {
	t := tallyOf(results)
	switch {
	case t.hunks == 0:
		return Summary{Unchecked: true}
	case t.present == t.hunks:
		return Summary{Status: Present, Exact: t.exact}
	case t.isAdapted():
		for i := range results {
			if r := &results[i]; r.LikelyLine > 0 {
				*r = Result{Status: Present, Line: r.LikelyLine}
			}
		}
		return Summary{Status: Present}
	case t.certainWeight > 0 || t.hasPart || t.present > 0 && t.hasOldCode:
		return Summary{Status: Partial}
	case t.missing == t.hunks:
		return Summary{Status: Missing, Applies: t.exact && !t.hasMoved}
	case t.hasOldCode:
		return Summary{Status: Missing}
	}
	return Summary{}
}

// A tally counts the hunks that could be checked.
type tally struct {
	hunks, present, missing int
	// certainWeight is that of the hunks that are present. Vacuous ones have no weight here.
	weight, certainWeight, likelyWeight                int
	exact, hasOldCode, hasUntouched, hasMoved, hasPart bool
}

func tallyOf(results []Result) tally {
	t := tally{exact: true}
	for i := range results {
		r := &results[i]
		if r.Unchecked {
			continue
		}
		t.hunks++
		t.exact = t.exact && r.Exact
		switch r.Status {
		case Present:
			t.present++
			if r.Vacuous {
				continue
			}
			t.certainWeight += r.Weight
		case Missing:
			t.missing++
			t.hasPart = t.hasPart || r.InPart
			t.hasMoved = t.hasMoved || r.Moved
			t.hasOldCode = t.hasOldCode || !r.Vacuous
			t.hasUntouched = t.hasUntouched || r.Untouched
		}
		t.weight += r.Weight
		if r.LikelyLine > 0 {
			t.likelyWeight += r.Weight
		}
	}
	return t
}

func (t *tally) isAdapted() bool {
	return !t.hasUntouched && t.certainWeight > 0 &&
		share(t.certainWeight, t.weight) >= minCertain && share(t.certainWeight+t.likelyWeight, t.weight) >= minAdopted
}

// Combine sums up the patches of a series.
func Combine(summaries []Summary) Summary {
	summaries = slices.DeleteFunc(slices.Clone(summaries), func(s Summary) bool { return s.Unchecked })
	if len(summaries) == 0 {
		return Summary{Unchecked: true}
	}
	all := Summary{Exact: true, Applies: true}
	var counts [Present + 1]int
	for _, s := range summaries {
		counts[s.Status]++
		all.Exact = all.Exact && s.Exact
		all.Applies = all.Applies && s.Applies
	}
	switch {
	case counts[Present] == len(summaries):
		all.Status = Present
	case counts[Present]+counts[Partial] > 0:
		all.Status = Partial
	case counts[Missing] > 0:
		all.Status = Missing
	}
	return all
}
