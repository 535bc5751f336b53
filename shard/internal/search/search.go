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
)

const (
	// replyBytes ends a reply. Each further one plans again, which is little beside finding this much.
	replyBytes = 2 << 20
	// pageEntryBytes cuts short an entry that cannot go on in the next reply.
	pageEntryBytes = 8 << 20
)

// A searcher hands the candidates of all slices to the workers, best first, until the reply is full.
// So the first entries are the true best, and a common word costs no more reading than a rare one.
type searcher struct {
	request *wire.SearchRequest

	mu     sync.Mutex
	queues queues
	// batches are in the order of their keys. Those at the end may still be in work.
	batches        []*batch
	entries, bytes int
}

// A batch is the entries of one rank and path.
type batch struct {
	entries []wire.Entry
	bytes   int
	// cut says that the batch has more than these.
	cut bool
}

func (j *job) search(request *wire.SearchRequest) (*wire.SearchReply, error) {
	if request.Files <= 0 {
		return nil, api.Errorf(api.BadRequest, "a search must ask for at least one file")
	}
	start := time.Now()
	request = new(*request)
	request.Files = likelyShare(request.Files, len(j.views), len(j.generation.Slices))
	p, err := j.compile(&request.Question)
	if err == nil && request.Lines > 0 {
		err = j.arrange(p, request.Files)
	} else if err == nil {
		err = j.arrange(p, 0)
	}
	if err != nil {
		return nil, err
	}
	s := &searcher{request: request, queues: make(queues, len(j.views))}
	err = j.eachView(func(w *worker, index int) error {
		c, err := w.findCandidates(j.views[index], p)
		if err == nil && c.rows != nil {
			s.queues[index], err = j.newQueue(c, request.ByPath, request.After)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	j.stats.Planning = time.Since(start)
	if s.queues = slices.DeleteFunc(s.queues, func(q *queue) bool { return q == nil }); len(s.queues) == 0 {
		return new(wire.SearchReply), nil
	}
	heap.Init(s.queues)
	if err := j.onAllCores(request.Files, s.step); err != nil {
		return nil, err
	}
	return s.reply(), nil
}

// likelyShare returns how many of the best files some of the slices seldom have more than. If they do, the router asks
// again, which costs less than every node always finding a whole page.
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
	if len(s.queues) == 0 || s.entries >= s.request.Files || s.bytes >= replyBytes {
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
	err = c.view.Guard(func() error { return w.verify(c, rank, rows, s.request, wanted, b) })
	if len(b.entries) > 0 {
		s.mu.Lock()
		s.entries, s.bytes = s.entries+len(b.entries), s.bytes+b.bytes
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
		if b.cut || len(b.entries) > room {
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
func (w *worker) verify(c *candidates, rank rankedRow, rows []int32, request *wire.SearchRequest, wanted int, b *batch) error {
	w.memo.forget()
	table := c.view.Table
	hashOf := func(row int32) *wire.Hash { return &c.view.Blob(table.Rows[row].Blob).Hash }
	slices.SortFunc(rows, func(a, b int32) int { return bytes.Compare(hashOf(a)[:], hashOf(b)[:]) })

	var buf [4]answer
	for len(rows) > 0 {
		key := wire.Key{Tier: uint8(rank.tier), Class: uint8(rank.class), Path: table.Rows[rows[0]].Path, Blob: *hashOf(rows[0])}
		// One content has two rows if two scanners have read it.
		answers := buf[:0]
		for ; len(rows) > 0 && *hashOf(rows[0]) == key.Blob; rows = rows[1:] {
			if request.After != nil && key.CompareFile(&request.After.Key) < 0 {
				continue
			}
			if b.cut = len(b.entries) >= wanted || b.bytes >= replyBytes; b.cut {
				return nil
			}
			var err error
			if answers, err = w.answers(answers, c, int(rows[0])); err != nil {
				return err
			}
		}
		w.job.sortAnswers(answers)
		for _, a := range answers {
			key.Repo = a.firstRepo
			if err := w.addEntry(b, c, a, key, request); err != nil || b.cut {
				return err
			}
		}
	}
	return nil
}

func (w *worker) addEntry(b *batch, c *candidates, a answer, key wire.Key, request *wire.SearchRequest) error {
	bounds := lineBounds{after: request.AfterLine, lines: request.Lines, bytes: pageEntryBytes}
	if request.Lines == 0 {
		bounds.lines = math.MaxInt
		bounds.bytes = replyBytes
	}
	if after := request.After; after != nil {
		switch order := key.Compare(&after.Key); {
		case order < 0 || order == 0 && after.Line == 0:
			return nil
		case order == 0:
			bounds.after = max(bounds.after, after.Line)
		}
	}
	w.open(c, a.row)
	w.file.addedLines = a.addedLines
	row := w.file.row
	entry := wire.Entry{Key: key, Repos: a.repos, Language: row.Language, Generated: row.Generated}
	size, err := w.render(&entry, a, bounds, request)
	if err != nil || len(a.terms) > 0 && len(entry.Lines) == 0 {
		return err
	}
	b.entries, b.bytes = append(b.entries, entry), b.bytes+size
	b.cut = entry.MoreLines && request.Lines == 0
	return nil
}
