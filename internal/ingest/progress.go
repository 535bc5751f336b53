package ingest

import "sync/atomic"

// progress counts the files that are done, for Change.Progress.
type progress struct {
	report func(done, total int)
	total  int
	done   atomic.Int64
}

func (p *progress) start(shares []*share) {
	p.total = 0
	for _, share := range shares {
		p.total += len(share.files)
	}
	p.done.Store(0)
}

func (p *progress) advance(files int) {
	if p.report != nil {
		p.report(int(p.done.Add(int64(files))), p.total)
	}
}
