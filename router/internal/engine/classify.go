package engine

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/lang/cxx/cuse"
	"github.com/tine-search/tine/internal/lang/detect"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/router/internal/xref"
	"github.com/tine-search/tine/router/internal/xref/cxx"
	"github.com/tine-search/tine/router/internal/xref/solve"
)

// A roleSet has the bit 1<<role for each role that is wanted.
type roleSet uint

// A lineFilter says which references are wanted. The zero lineFilter wants all.
type lineFilter struct {
	roles roleSet
	uses  []string
}

func (f lineFilter) passes(c *solve.Classification) bool {
	return c.Refers && (f.roles == 0 || f.roles&(1<<c.Role) != 0) && (len(f.uses) == 0 || slices.Contains(f.uses, c.Use))
}

// fileReferences are the lines of an entry that refer to the subject, in some repos.
type fileReferences struct {
	key   wire.Key
	repos *roaring.Bitmap
	entry *wire.Entry
	lines []referenceLine
	// truncated says that the file has more such lines.
	truncated bool
}

// A referenceLine has at least one use that refers to the subject.
type referenceLine struct {
	number int
	// best is the use that says the most.
	best classifiedUse
	uses []classifiedUse
	// refers says, for each occurrence of the name on the line, whether it is one of those.
	refers []bool
}

type classifiedUse struct {
	solve.Classification
	target *xref.Target
	use    *xref.Use
}

// A classifier decides which candidate lines refer to a subject, and in which repos.
type classifier struct {
	*subject
	wanted lineFilter
	// maxLines is how many references are shown of a file, or zero for all.
	maxLines int
	// showsEnclosing says that the caller asks for the function around each use.
	showsEnclosing bool
	// classified counts the lines so far.
	classified int
	// search is made when the first C or C++ file comes.
	search *cxx.Search
}

// A candidate is an entry whose lines are being classified, some in each round.
type candidate struct {
	entry *wire.Entry
	// lines are the matching lines of this round, and pending those of later rounds.
	lines, pending []*wire.Line
	// file and groups describe the lines of this round.
	file   *solve.File
	groups []useGroup
	// isCut says that the entry has more lines than were fetched.
	isCut bool
	// partitions divide the entry's repos by their references so far.
	partitions []*fileReferences
}

// A useGroup has the uses on some lines, as some repos have them.
type useGroup struct {
	repos *roaring.Bitmap
	uses  []xref.Use
}

// roundGrowth is how many times as many lines of a file each round takes as the last.
const roundGrowth = 4

// linesPerUnit is how many lines take as long to classify as one translation unit takes to set up.
const linesPerUnit = 50

// work returns what has been done so far, counted in lines.
func (c *classifier) work() int { return c.classified + linesPerUnit*int(c.index.Cxx.Units()) }

// firstRoundLines is how many of an entry's lines the first round takes, or zero for all.
// One more than is shown tells whether there are more.
func (c *classifier) firstRoundLines() int {
	if c.maxLines == 0 {
		return 0
	}
	return c.maxLines + 1
}

// classify returns the references in some candidates, in order. It leaves a file once it has more than can be shown.
func (c *classifier) classify(ctx context.Context, candidates []*candidate) ([]*fileReferences, error) {
	open := slices.DeleteFunc(slices.Clone(candidates), c.isDone)
	for count := c.firstRoundLines(); len(open) > 0; count *= roundGrowth {
		for _, file := range open {
			taken := min(cmp.Or(count, math.MaxInt), len(file.pending))
			if detect.SyntaxOf(file.entry.Language) == symbol.CFamily {
				// Each round analyses the file again, which costs more than some lines too many.
				taken = min(2*taken, len(file.pending))
			}
			file.lines = file.pending[:taken]
			file.pending = file.pending[taken:]
			c.classified += taken
		}
		unclear := c.needingDescription(open)
		if err := c.describe(ctx, unclear); err != nil {
			return nil, err
		}
		if err := c.analyze(ctx, unclear); err != nil {
			return nil, err
		}
		c.addSpelledUses(open)
		if err := c.resolve(ctx, open); err != nil {
			return nil, err
		}
		open = slices.DeleteFunc(open, c.isDone)
	}
	var found []*fileReferences
	for _, file := range candidates {
		found = append(found, c.mergePartitions(file)...)
	}
	slices.SortStableFunc(found, func(a, b *fileReferences) int { return a.key.Compare(&b.key) })
	return found, nil
}

func (c *classifier) isDone(file *candidate) bool {
	hasRoom := func(p *fileReferences) bool { return len(p.lines) <= c.maxLines }
	return len(file.pending) == 0 || c.maxLines > 0 && !slices.ContainsFunc(file.partitions, hasRoom)
}

// describe gets the uses on the lines of this round. Those of the first round normally came with the entries.
func (c *classifier) describe(ctx context.Context, candidates []*candidate) error {
	names := c.names()
	var (
		undescribed []*candidate
		asked       []wire.Inspection
	)
	for _, file := range candidates {
		source := file.entry.Source
		file.entry.Source = nil // It is of no use to a later round.
		if file.file = cxx.FileOf(file.entry); c.needsAnalysis(file.file) {
			continue
		}
		if source != nil && source.DescribedLines == len(file.lines) {
			file.file.SourceFile = source.File
			file.groups = []useGroup{{file.entry.Repos, withUndescribed(source.Uses, file.lines, names)}}
			continue
		}
		id := wire.FileID{Path: file.entry.Key.Path, Blob: file.entry.Key.Blob}
		inspection := wire.Inspection{FileID: id, Outline: true, Names: names}
		for _, line := range file.lines {
			inspection.UseLines = append(inspection.UseLines, line.Number)
		}
		undescribed = append(undescribed, file)
		asked = append(asked, inspection)
	}
	inspected, err := c.index.Inspect(ctx, asked)
	if err != nil {
		return err
	}
	for i, file := range undescribed {
		file.file.SourceFile = inspected[i].File
		file.groups = []useGroup{{file.entry.Repos, withUndescribed(inspected[i].Uses, file.lines, names)}}
		if file.file.Repos == nil {
			// Its slice has gone, which the coverage says.
			file.pending = nil
			file.partitions = nil
		}
	}
	return nil
}

// needsAnalysis says whether the C++ front end reads a file, and not a shard.
func (c *classifier) needsAnalysis(file *solve.File) bool {
	return file.Syntax == symbol.CFamily || cxx.Handles(file) && c.isMacro()
}

// analyze gets the uses on the lines of this round in C and C++ files.
func (c *classifier) analyze(ctx context.Context, candidates []*candidate) error {
	isForShard := func(file *candidate) bool { return !c.needsAnalysis(file.file) }
	candidates = slices.DeleteFunc(slices.Clone(candidates), isForShard)
	if len(candidates) == 0 {
		return nil
	}
	if err := c.startSearch(ctx); err != nil {
		return err
	}
	asked := make([]cxx.Candidate, len(candidates))
	for i, file := range candidates {
		asked[i] = c.forFrontEnd(file, file.lines)
		asked[i].IsCut = file.isCut && len(file.pending) == 0
	}
	results, err := c.search.Analyze(ctx, asked)
	if err != nil {
		return err
	}
	for i, file := range candidates {
		file.groups = nil
		for _, partition := range results[i] {
			group := useGroup{repos: partition.Repos}
			for j := range partition.Occurrences {
				o := &partition.Occurrences[j]
				group.uses = append(group.uses, xref.Use{Use: cuse.Use{Name: o.Name, Line: o.Line, Column: o.Column}, Analyzed: o})
			}
			file.groups = append(file.groups, group)
		}
	}
	return nil
}

// resolve classifies the uses of this round, and splits a candidate's partitions where their repos disagree.
func (c *classifier) resolve(ctx context.Context, candidates []*candidate) error {
	var jobs []solve.Job[classifiedUse]
	for _, file := range candidates {
		for _, p := range file.partitions {
			for _, g := range file.groups {
				run := func(v *solve.View, step int) classifiedUse { return c.classifyUse(v, file.file, &g.uses[step]) }
				jobs = append(jobs, solve.Job[classifiedUse]{Repos: roaring.And(p.repos, g.repos), Steps: len(g.uses), Run: run})
			}
		}
	}
	outcomes, err := solve.Solve(ctx, c.index.Index, jobs)
	if err != nil {
		return err
	}
	for _, file := range candidates {
		var split []*fileReferences
		for _, p := range file.partitions {
			for range file.groups {
				for _, outcome := range outcomes[0] {
					lines := appendReferences(slices.Clip(p.lines), outcome.Results, c.wanted)
					split = append(split, &fileReferences{repos: outcome.Repos, entry: file.entry, lines: lines})
				}
				outcomes = outcomes[1:]
			}
		}
		file.partitions = split
	}
	return nil
}

// withUndescribed adds a bare use for each line that the shard could not describe, as in an #if 0.
func withUndescribed(uses []cuse.Use, lines []*wire.Line, names []string) []xref.Use {
	all := make([]xref.Use, 0, len(uses))
	for _, line := range lines {
		had := len(all)
		for ; len(uses) > 0 && uses[0].Line <= line.Number; uses = uses[1:] {
			all = append(all, xref.Use{Use: uses[0]})
		}
		if len(all) > had {
			continue
		}
		for _, at := range line.Ranges {
			name := names[max(slices.Index(names, line.Text[at[0]:at[1]]), 0)]
			column := line.Offset + at[0] + 1
			bare := cuse.Use{Name: name, Line: line.Number, Column: column, Arguments: cuse.UnknownCount}
			all = append(all, xref.Use{Use: bare})
		}
	}
	return all
}

func (c *classifier) classifyUse(v *solve.View, file *solve.File, use *xref.Use) (best classifiedUse) {
	best.use = use
	for _, target := range c.targets {
		if target.MayBeNamedBy(use) && !best.Resolved {
			if classification := target.Classify(v, file, use); classification.Refers {
				best = classifiedUse{classification, target, use}
			}
		}
	}
	return best
}

var roleWeights = [...]int{
	symbol.Reference: 0, symbol.Derived: 2, symbol.Override: 4, symbol.Declaration: 6, symbol.Definition: 8,
}

var useWeights = map[string]int{api.UseRead: 0, api.UseCall: 1, api.UseWrite: 2}

// weight orders the uses on one line.
func (u *classifiedUse) weight() int {
	weight := len(useWeights)*roleWeights[u.Role] + useWeights[u.Use]
	if u.Resolved {
		weight += len(useWeights)
	}
	return weight
}

// appendReferences appends the lines on which a use refers to the subject in a way that is wanted.
func appendReferences(lines []referenceLine, results []classifiedUse, wanted lineFilter) []referenceLine {
	for i := 0; i < len(results); {
		line := referenceLine{number: results[i].use.Line}
		for ; i < len(results) && results[i].use.Line == line.number; i++ {
			result := &results[i]
			refers := wanted.passes(&result.Classification)
			line.refers = append(line.refers, refers)
			if !refers {
				continue
			}
			if len(line.uses) == 0 || result.weight() > line.best.weight() {
				line.best = *result
			}
			line.uses = append(line.uses, *result)
		}
		if len(line.uses) > 0 {
			lines = append(lines, line)
		}
	}
	return lines
}

// mergePartitions joins the partitions of a candidate that show the same, and gives them their keys.
func (c *classifier) mergePartitions(file *candidate) (merged []*fileReferences) {
	for _, p := range file.partitions {
		if len(p.lines) == 0 {
			continue
		}
		if c.maxLines > 0 && len(p.lines) > c.maxLines {
			p.lines = p.lines[:c.maxLines]
			p.truncated = true
		}
		if same := slices.IndexFunc(merged, p.showsSame); same >= 0 {
			merged[same].repos = roaring.Or(merged[same].repos, p.repos)
		} else {
			merged = append(merged, p)
		}
	}
	for _, p := range merged {
		p.key = file.entry.Key
		p.key.Repo = c.RepoNames(p.repos)[0]
	}
	return merged
}

func (f *fileReferences) showsSame(other *fileReferences) bool {
	return f.truncated == other.truncated && slices.EqualFunc(f.lines, other.lines, func(a, b referenceLine) bool {
		return a.number == b.number && a.best.Classification == b.best.Classification &&
			slices.EqualFunc(a.uses, b.uses, func(x, y classifiedUse) bool { return x.use.Column == y.use.Column })
	})
}
