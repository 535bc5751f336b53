package engine

import (
	"context"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/router/internal/xref/cxx"
	"github.com/tine-search/tine/router/internal/xref/solve"
)

// screen makes candidates of entries, without the lines of C and C++ that their text alone rules out.
func (c *classifier) screen(ctx context.Context, entries []*wire.Entry) ([]*candidate, error) {
	candidates := make([]*candidate, len(entries))
	var screened []*candidate
	var asked []cxx.Candidate
	for i, entry := range entries {
		file := &candidate{
			entry: entry, file: cxx.FileOf(entry), partitions: []*fileReferences{{repos: entry.Repos, entry: entry}},
			isCut: c.maxLines > 0 && entry.MoreLines,
		}
		candidates[i] = file
		for j := range entry.Lines {
			if !entry.Lines[j].Context {
				file.pending = append(file.pending, &entry.Lines[j])
			}
		}
		if c.needsAnalysis(file.file) && !c.isSpelled() && !file.isCut {
			screened = append(screened, file)
			asked = append(asked, c.forFrontEnd(file, file.pending))
		}
	}
	if len(asked) == 0 {
		return candidates, nil
	}
	if err := c.startSearch(ctx); err != nil {
		return nil, err
	}
	err := c.search.Screen(ctx, asked)
	for i, file := range screened {
		c.classified += (len(file.pending) - len(asked[i].Lines)) / screenedPerLine
		file.pending = asked[i].Lines
	}
	return candidates, err
}

// screenedPerLine is how many lines take as long to rule out as one takes to classify.
const screenedPerLine = 4

func (c *classifier) startSearch(ctx context.Context) (err error) {
	if c.search != nil {
		return nil
	}
	var subjects []*solve.MatchSet
	for _, target := range c.targets {
		subjects = append(subjects, &target.MatchSet)
	}
	if c.search, err = c.index.Cxx.NewSearch(ctx, c.names(), subjects, c.privacy); err == nil {
		c.search.ShowsEnclosing = c.showsEnclosing
	}
	return err
}

func (c *classifier) forFrontEnd(file *candidate, lines []*wire.Line) cxx.Candidate {
	asked := cxx.Candidate{File: file.file, Repos: roaring.New(), Lines: lines}
	for _, target := range c.targets {
		asked.Repos.Or(roaring.And(target.Repos, file.entry.Repos))
	}
	return asked
}
