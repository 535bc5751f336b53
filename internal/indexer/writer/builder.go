package writer

import (
	"context"

	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/internal/storage/catalog"
	"github.com/tine-search/tine/internal/storage/segment"
	"github.com/tine-search/tine/internal/storage/store"
)

// A builder appends chunks and blobs to a slice, and uploads a segment whenever one is full.
type builder struct {
	*Worker
	upload func(extension string, data []byte) (store.Object, error)
	// format is that of the generation that the segments are for.
	format int

	// chunks and blobs are the numbers that the next ones get.
	chunks, blobs int
	// sharedBelow is the number of committed chunks. Later ones are renumbered if another writer commits first.
	sharedBelow int
	// scanner is recorded as the version that wrote the outlines.
	scanner  int
	started  bool
	segments []catalog.Segment
}

// newBuilder returns a builder that starts at chunk and blob zero.
func (t *Txn) newBuilder(ctx context.Context, w *Worker, target Target) *builder {
	upload := func(extension string, data []byte) (store.Object, error) {
		return t.put(ctx, target.Epoch, extension, data)
	}
	return &builder{Worker: w, format: target.Format, scanner: symbol.Version, upload: upload}
}

// startAfter makes the builder continue after this many committed chunks and blobs.
func (b *builder) startAfter(chunks, blobs int) {
	b.chunks = chunks
	b.sharedBelow = chunks
	b.blobs = blobs
}

// makeRoom starts a segment if there is none, or if the current one is full.
func (b *builder) makeRoom() error {
	if b.started && (b.content.Full() || b.outlines.Full()) {
		if err := b.flush(); err != nil {
			return err
		}
	}
	if !b.started {
		if b.content == nil {
			b.content = new(segment.ContentWriter)
		}
		b.content.Start(b.format, b.chunks, b.sharedBelow)
		b.outlines.Start(b.format)
		b.started = true
	}
	return nil
}

func (b *builder) addChunk(text []byte, hash segment.ChunkHash) (number uint32, err error) {
	if err := b.makeRoom(); err != nil {
		return 0, err
	}
	b.content.AddChunk(text, hash)
	b.chunks++
	return uint32(b.chunks - 1), nil
}

// addBlob stores a blob. The caller must give b.outlines its outline before it adds anything else.
func (b *builder) addBlob(blob *segment.Blob) (number uint32, err error) {
	if err := b.makeRoom(); err != nil {
		return 0, err
	}
	b.content.AddBlob(blob)
	b.blobs++
	return uint32(b.blobs - 1), nil
}

// flush uploads what has been added since the last segment, if anything.
func (b *builder) flush() (err error) {
	if !b.started {
		return nil
	}
	b.started = false
	stored := catalog.Segment{Scanner: b.scanner}
	if stored.Content, err = b.upload("segment", b.content.Finish()); err != nil {
		return err
	}
	if stored.Outlines, err = b.upload("outlines", b.outlines.Finish()); err != nil {
		return err
	}
	b.segments = append(b.segments, stored)
	return nil
}
