package search

import (
	"slices"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/query"
	"github.com/tine-search/tine/shard/internal/inspect"
	"github.com/tine-search/tine/shard/internal/job"
)

// useBytes is about what the description of a use takes in a reply.
const useBytes = 250

// References returns the first entries that have any of some names, by proximity tier and then as a search ranks them.
// views must have the job's slices.
func References(base *job.Job, views map[int]*View, request *wire.ReferencesRequest) (*wire.SearchReply, error) {
	if len(request.Names) == 0 || slices.Contains(request.Names, "") {
		return nil, api.Errorf(api.BadRequest, "a references request needs names")
	}
	if len(request.Tiers) == 0 || len(request.Tiers) > wire.MaxProximityTiers {
		return nil, api.Errorf(api.BadRequest, "a references request needs from 1 to %d tiers", wire.MaxProximityTiers)
	}
	s := newSearcher(base, views, request.SearchRequest)
	s.references = request
	q := &query.Query{Expr: request.Expr()}
	if request.Query != (query.Input{}) {
		parsed, err := job.ParseQuery(request.Query)
		if err != nil {
			return nil, err
		}
		q.Filters = parsed.Filters
	}
	p, err := s.job.compile(q, &request.Question)
	if err != nil {
		return nil, err
	}
	return s.run(p)
}

// splitByProximity divides a queue that has not started into one for each proximity tier.
func (q *queue) splitByProximity(tiers wire.Proximity) queues {
	rows := q.view.Table.Rows
	byTier := make([]*queue, len(tiers))
	queueOf := func(row int) *queue {
		index := tiers.TierOf(rows[row].Path, &rows[row].Traits)
		if index < 0 {
			return nil
		}
		if byTier[index] == nil {
			byTier[index] = &queue{candidates: q.candidates, job: q.job, byPath: q.byPath}
			byTier[index].base = tier(index * wire.TierStride)
			byTier[index].ordinary = q.job.sets.empty(len(rows))
		}
		return byTier[index]
	}
	for _, promoted := range q.promoted {
		if part := queueOf(int(promoted.row)); part != nil {
			part.promoted = append(part.promoted, promoted)
		}
	}
	for row := range q.ordinary.All() {
		if part := queueOf(row); part != nil {
			part.ordinary.Add(row)
		}
	}
	return slices.DeleteFunc(byTier, func(part *queue) bool { return part == nil })
}

// addSource gives an entry of the worker's file its Source, and returns about how many bytes that adds.
func (w *worker) addSource(entry *wire.Entry, request *wire.ReferencesRequest) (size int, err error) {
	c := w.file.candidates
	source := &wire.EntrySource{File: inspect.SourceFile(c.view.View, w.file.number, c.reposOf(w.file.number))}
	entry.Source = source
	describe := request.Describe
	if describe == nil || slices.Contains(describe.Except, source.File.Syntax) {
		return 0, nil
	}
	var lines []int
	for i := range entry.Lines {
		if !entry.Lines[i].Context && (describe.Lines == 0 || len(lines) < describe.Lines) {
			lines = append(lines, entry.Lines[i].Number)
		}
	}
	outline, err := w.fileOutline()
	if err != nil {
		return 0, err
	}
	source.DescribedLines = len(lines)
	source.Uses, err = inspect.Uses(w.file.blob, outline, w.appendChunk, request.Names, lines)
	return len(source.Uses) * useBytes, err
}

// appendChunk is an inspect.ChunkReader. The cache has the chunks that matched, and those that were read
// for other versions of the file.
func (w *worker) appendChunk(dst []byte, chunk uint32) ([]byte, error) {
	text, err := w.chunkText(chunk)
	return append(dst, text...), err
}
