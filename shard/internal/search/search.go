package search

import (
	"bytes"
	"container/heap"
	"math"
	"slices"
	"sync"
	"time"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/shard/internal/job"
)

const (
	// maxReplyBytes ends a reply. The next request plans again, which costs little compared with finding this much.
	maxReplyBytes = 2 << 20
	// A router holds a reply from every shard, so they share totalReplyBytes by their slices, down to minReplyBytes.
	totalReplyBytes = 16 << 20
	minReplyBytes   = 64 << 10
	// A file in a page has about chunksPerFile matching chunks, and a full reply of a stream streamChunks.
	chunksPerFile = 3
	streamChunks  = 6000
	// maxPageEntryBytes truncates an entry of a page, which cannot continue in the next reply.
	maxPageEntryBytes = 8 << 20
)

// A searcher hands the candidates of all slices to the workers, best first, until the reply is full.
// So the first entries are the true best, and a common word costs no more reading than a rare one.
type searcher struct {
	job     *searchJob
	request wire.SearchRequest
	// references is set if the search is for a ReferencesRequest.
	references *wire.ReferencesRequest
	started    time.Time
	maxBytes   int

	mu     sync.Mutex
	queues queues
	// batches are in the order of their keys. Those at the end may still be in progress.
	batches        []*batch
	entries, bytes int
}

// A batch is the entries of one rank and path.
type batch struct {
	entries []wire.Entry
	bytes   int
	// truncated says that more entries or lines follow these.
	truncated bool
}

// Search returns the best entries that match a query. views must have the job's slices.
func Search(base *job.Job, views map[int]*View, request *wire.SearchRequest) (*wire.SearchReply, error) {
	s := newSearcher(base, views, *request)
	p, err := s.job.compileQuestion(&request.Question)
	if err != nil {
		return nil, err
	}
	return s.run(p)
}

func newSearcher(base *job.Job, views map[int]*View, request wire.SearchRequest) *searcher {
	return &searcher{job: newSearchJob(base, views), request: request, started: time.Now()}
}

func (s *searcher) run(p *program) (*wire.SearchReply, error) {
	j := s.job
	defer j.sets.release()
	request := &s.request
	if request.Files <= 0 {
		return nil, api.Errorf(api.BadRequest, "a search must ask for at least one file")
	}
	request.Files = likelyShare(request.Files, len(j.views), len(j.Generation.Slices))
	s.maxBytes = min(max(totalReplyBytes*len(j.views)/max(len(j.Generation.Slices), 1), minReplyBytes), maxReplyBytes)
	chunks := request.Files * chunksPerFile
	if request.Lines <= 0 {
		chunks = streamChunks
	}
	if err := j.orderPlans(p, effortFor(chunks, len(j.views))); err != nil {
		return nil, err
	}
	bySlice := make([]queues, len(j.views))
	err := j.eachView(func(w *worker, index int) error {
		c, err := w.findCandidates(j.views[index], p)
		if err == nil && c.rows != nil {
			bySlice[index], err = s.queuesOf(c)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	j.AddStats(wire.Stats{Planning: time.Since(s.started)})
	s.queues = slices.Concat(bySlice...)
	if len(s.queues) == 0 {
		return new(wire.SearchReply), nil
	}
	heap.Init(s.queues)
	if err := j.runWorkers(request.Files, s.step); err != nil {
		return nil, err
	}
	return s.reply(), nil
}

// queuesOf ranks one slice's candidates, and returns the queues that have any after the request's position.
func (s *searcher) queuesOf(c *candidates) (queues, error) {
	q, err := s.job.newQueue(c, s.request.ByPath)
	if err != nil {
		return nil, err
	}
	parts := queues{q}
	if s.references != nil {
		parts = q.splitByProximity(s.references.Tiers)
	}
	return slices.DeleteFunc(parts, func(q *queue) bool { return !q.start(s.request.After) }), nil
}

// likelyShare estimates, generously, how many of the best files lie in some of the slices. If they have more,
// the router asks again. That costs less than having every node find a whole page.
func likelyShare(files, some, all int) int {
	if some >= all {
		return files
	}
	// The margin is wide because the versions of a file come together.
	return min(files, files*some/all+int(1.5*math.Sqrt(float64(files))))
}

// next takes the best candidates that are left, and says how many entries are still wanted: none ends the work.
func (s *searcher) next(b *batch, buf []int32) (c *candidates, rank rankedRow, rows []int32, wanted int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.queues) == 0 || s.entries >= s.request.Files || s.bytes >= s.maxBytes {
		return nil, rank, nil, 0
	}
	s.batches = append(s.batches, b)
	c, rank, rows = s.queues.take(buf)
	return c, rank, rows, s.request.Files - s.entries
}

func (s *searcher) step(w *worker) (more bool, err error) {
	var buf [16]int32
	b := new(batch)
	c, rank, rows, wanted := s.next(b, buf[:0])
	if wanted == 0 {
		return false, nil
	}
	err = c.view.Guard(func() error { return s.verify(w, c, rank, rows, wanted, b) })
	if len(b.entries) > 0 {
		s.mu.Lock()
		s.entries += len(b.entries)
		s.bytes += b.bytes
		s.mu.Unlock()
	}
	return true, err
}

func (s *searcher) reply() *wire.SearchReply {
	reply := &wire.SearchReply{Entries: make([]wire.Entry, 0, min(s.entries, s.request.Files))}
	more := len(s.queues) > 0
	for _, b := range s.batches {
		room := s.request.Files - len(reply.Entries)
		reply.Entries = append(reply.Entries, b.entries[:min(room, len(b.entries))]...)
		if b.truncated || len(b.entries) > room {
			more = true
			break
		}
	}
	if more {
		last := &reply.Entries[len(reply.Entries)-1]
		reply.Next = &wire.Position{Key: last.Key}
		if last.MoreLines && s.request.Lines == 0 {
			reply.Next.Line = last.Lines[len(last.Lines)-1].Number
		}
	}
	return reply
}

// verify reads the rows of one rank and path, and puts up to wanted entries into the batch.
func (s *searcher) verify(w *worker, c *candidates, rank rankedRow, rows []int32, wanted int, b *batch) error {
	after := s.request.After
	w.cache.reset()
	table := c.view.Table
	hashOf := func(row int32) *wire.Hash { return &c.view.Blob(table.Rows[row].Blob).Hash }
	slices.SortFunc(rows, func(a, b int32) int { return bytes.Compare(hashOf(a)[:], hashOf(b)[:]) })

	var buf [4]fileMatch
	for len(rows) > 0 {
		path := table.Rows[rows[0]].Path
		key := wire.Key{Tier: uint8(rank.tier), Class: uint8(rank.class), Path: path, Blob: *hashOf(rows[0])}
		// One content has two rows if two scanners have read it.
		matches := buf[:0]
		for ; len(rows) > 0 && *hashOf(rows[0]) == key.Blob; rows = rows[1:] {
			if after != nil && key.CompareFile(&after.Key) < 0 {
				continue
			}
			if len(b.entries) >= wanted || b.bytes >= s.maxBytes {
				b.truncated = true
				return nil
			}
			var err error
			if matches, err = w.matchRow(matches, c, int(rows[0])); err != nil {
				return err
			}
		}
		w.job.sortMatches(matches)
		for _, m := range matches {
			key.Repo = m.firstRepo
			if err := s.addEntry(w, b, c, m, key); err != nil || b.truncated {
				return err
			}
		}
	}
	return nil
}

func (s *searcher) addEntry(w *worker, b *batch, c *candidates, m fileMatch, key wire.Key) error {
	request := &s.request
	bounds := lineBounds{after: request.AfterLine, lines: request.Lines, bytes: maxPageEntryBytes}
	if request.Lines == 0 {
		bounds.lines = math.MaxInt
		bounds.bytes = s.maxBytes
	}
	if after := request.After; after != nil {
		switch order := key.Compare(&after.Key); {
		case order < 0 || order == 0 && after.Line == 0:
			return nil
		case order == 0:
			bounds.after = max(bounds.after, after.Line)
		}
	}
	w.open(c, m.row)
	w.file.addedLines = m.addedLines
	row := w.file.row
	entry := wire.Entry{Key: key, Repos: m.repos, Language: row.Language, Generated: row.Generated}
	size, err := w.render(&entry, m, bounds, request)
	if err != nil || len(m.terms) > 0 && len(entry.Lines) == 0 {
		return err
	}
	if s.references != nil {
		sourceSize, err := w.addSource(&entry, s.references)
		if err != nil {
			return err
		}
		size += sourceSize
	}
	b.entries = append(b.entries, entry)
	b.bytes += size
	b.truncated = entry.MoreLines && request.Lines == 0
	return nil
}
