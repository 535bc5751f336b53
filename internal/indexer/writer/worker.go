package writer

import (
	"context"
	"crypto/sha256"
	"errors"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/tine-search/tine/internal/indexer/ctags"
	"github.com/tine-search/tine/internal/indexer/source"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/internal/storage/outline"
	"github.com/tine-search/tine/internal/storage/segment"
	"github.com/tine-search/tine/internal/storage/slice"
	"github.com/tine-search/tine/internal/storage/table"
)

// defaultMaxJobs keeps a run under 2 GB on a machine with many cores.
const defaultMaxJobs = 4

// A Worker holds the memory that one goroutine reuses from slice to slice.
type Worker struct {
	// Raw and Text are scratch buffers, for a file as it was read and as it was decoded.
	Raw, Text []byte

	content  *segment.ContentWriter
	outlines segment.OutlinesWriter
	tagger   ctags.Tagger
}

// ForEach runs do for each index below count on up to jobs goroutines, each with its own Worker.
// A jobs of zero takes the default.
func ForEach(ctx context.Context, count, jobs int, do func(ctx context.Context, w *Worker, i int) error) error {
	if jobs <= 0 {
		jobs = min(runtime.GOMAXPROCS(0), defaultMaxJobs)
	}
	indexes := make(chan int, count)
	for i := range count {
		indexes <- i
	}
	close(indexes)
	group, ctx := errgroup.WithContext(ctx)
	for range min(jobs, count) {
		group.Go(func() error {
			w := new(Worker)
			defer w.tagger.Close()
			for i := range indexes {
				if err := ctx.Err(); err != nil {
					return err
				}
				if err := do(ctx, w, i); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return group.Wait()
}

// ReadStored returns the content of a row, checked against its hash. It is valid until the worker reads again.
func (w *Worker) ReadStored(from *slice.Slice, row *table.Row) (Content, error) {
	blob := from.Blob(row.Blob)
	c := Content{Size: int(blob.Size)}
	if row.Skip != source.NotSkipped {
		return c, nil
	}
	err := from.Guard(func() (err error) {
		if c.Raw, err = from.AppendOriginal(w.Raw[:0], blob); err != nil {
			return err
		}
		w.Raw = c.Raw
		if sha256.Sum256(c.Raw) != blob.Hash {
			return &segment.DamageError{Object: "of " + row.Path, Cause: errors.New("the content does not have its hash")}
		}
		c.Text = c.Raw
		if len(blob.Original) > 0 {
			if c.Text, err = from.AppendChunks(nil, blob.Chunks); err != nil {
				return err
			}
		}
		if blob.Syntax&symbol.FromCtags != 0 {
			var reader outline.Reader
			err = from.Outline(row.Blob, &reader)
			c.tags = new(reader.All())
			return err
		}
		return nil
	})
	return c, err
}
