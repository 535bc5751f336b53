package ingest

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/tine-search/tine/internal/indexer/ctags"
	"github.com/tine-search/tine/internal/indexer/source"
	"github.com/tine-search/tine/internal/indexer/writer"
	"github.com/tine-search/tine/internal/lang/detect"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/internal/storage/segment"
	"github.com/tine-search/tine/internal/storage/slice"
	"github.com/tine-search/tine/internal/storage/table"
	"github.com/tine-search/tine/internal/varint"
)

// A fileWriter reads the files of a batch, and turns them into blobs and entries.
type fileWriter struct {
	*writer.Worker
	blobs *writer.BlobWriter
	base  *slice.Slice
	run   *run
	batch *sliceBatch
	// byObjectID has the base's files that have a git object id.
	byObjectID map[string]storedFile
	repoSets   map[string]*roaring.Bitmap
	// versions are those of the current path.
	versions []version
}

type storedFile struct {
	*table.File
	// isCurrent says that the file was classified by the current rules.
	isCurrent bool
}

// A version is one content of a path.
type version struct {
	table.File
	key   segment.BlobKey
	size  int
	repos []int
	// crLineEnds is set also where the format cannot store it.
	crLineEnds bool
}

// writeBatch uploads the blobs of a batch that base lacks. blobs has those of base.
func (r *run) writeBatch(
	ctx context.Context, w *writer.Worker, batch *sliceBatch,
	base *slice.Slice, blobs map[segment.BlobKey]uint32, target writer.Target,
) (err error) {
	*batch = sliceBatch{
		files: batch.files, lineage: base.Stored.Lineage, target: target,
		firstNewBlob: base.Blobs(), counts: make([]fileCounts, len(r.repos)),
	}
	f := &fileWriter{
		Worker: w, blobs: r.txn.NewBlobWriter(ctx, w, target, base, blobs, r.change.ChunkSize), base: base,
		run: r, batch: batch, byObjectID: make(map[string]storedFile), repoSets: make(map[string]*roaring.Bitmap),
	}
	f.findObjectIDs()
	for _, files := range batch.byPath() {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := f.addPath(files); err != nil {
			return err
		}
		r.progress.advance(len(files))
	}
	if batch.segments, err = f.blobs.Finish(); err != nil {
		return err
	}
	batch.work.BytesNew = f.blobs.BytesNew()
	batch.written = true
	return nil
}

// findObjectIDs fills byObjectID. What older rules took for binary is left out, since only its source can tell.
func (f *fileWriter) findObjectIDs() {
	stored := f.base.Table
	isCurrent := make([]bool, len(stored.Sets))
	for i, repos := range stored.Sets {
		isCurrent[i] = repos.Intersects(f.run.current)
	}
	for i := range stored.Rows {
		row := &stored.Rows[i]
		if row.ObjectID == "" || !dependsOnlyOnContent(row.Skip) {
			continue
		}
		if isCurrent[row.Set] || row.Skip != source.Binary && !f.byObjectID[row.ObjectID].isCurrent {
			f.byObjectID[row.ObjectID] = storedFile{&row.File, isCurrent[row.Set]}
		}
	}
}

func (f *fileWriter) addPath(files []listedFile) error {
	f.versions = f.versions[:0]
	for _, file := range files {
		v, err := f.versionOf(file)
		if err != nil {
			return err
		}
		v.repos = append(v.repos, file.repo)
		v.ObjectID = cmp.Or(v.ObjectID, file.ObjectID)
		counts := &f.batch.counts[file.repo]
		if v.crLineEnds {
			counts.crLineEnds = append(counts.crLineEnds, v.Path)
		}
		if v.Skip == source.NotSkipped {
			counts.bytes += int64(v.size)
			continue
		}
		if counts.skipped == nil {
			counts.skipped = make(map[source.Skip]int)
		}
		counts.skipped[v.Skip]++
	}
	for _, v := range f.versions {
		key := string(varint.Append(nil, v.repos...))
		if f.repoSets[key] == nil {
			f.repoSets[key] = roaring.New()
			for _, index := range v.repos {
				f.repoSets[key].AddInt(index)
			}
		}
		f.batch.entries = append(f.batch.entries, pendingEntry{File: v.File, key: v.key, repos: f.repoSets[key]})
	}
	return nil
}

// versionOf finds or adds the file's version, and reads the file only if its git object id is new.
func (f *fileWriter) versionOf(file listedFile) (*version, error) {
	if file.Skip != source.NotSkipped {
		return f.skipped(file, file.Skip)
	}
	if file.ObjectID != "" {
		sameObject := func(v version) bool { return v.ObjectID == file.ObjectID && dependsOnlyOnContent(v.Skip) }
		if i := slices.IndexFunc(f.versions, sameObject); i >= 0 {
			return &f.versions[i], nil
		}
		if stored, found := f.byObjectID[file.ObjectID]; found {
			return f.fromStore(file, stored)
		}
	}
	tree := f.run.repos[file.repo].tree
	raw, err := tree.Read(file.File, f.Raw[:0])
	if skip, ok := errors.AsType[*source.SkipError](err); ok {
		return f.skipped(file, skip.Reason)
	}
	if err != nil {
		return nil, &source.RepoError{Repo: tree.Name, Cause: err}
	}
	f.Raw = raw
	f.batch.work.FilesRead++
	f.batch.work.BytesRead += int64(len(raw))
	return f.fromBytes(file.Path, raw)
}

func (f *fileWriter) fromStore(file listedFile, stored storedFile) (_ *version, err error) {
	blob := f.base.Blob(stored.Blob)
	if stored.Skip != source.NotSkipped {
		return f.withoutText(file.Path, stored.Skip, blob.Hash, int(blob.Size))
	}
	if stored.isCurrent && stored.Path == file.Path && blob.Syntax == f.run.syntaxOf(stored.Language) {
		if v := f.find(blob.Hash); v != nil {
			return v, nil
		}
		v := version{File: *stored.File, key: blob.BlobKey, size: int(blob.Size), crLineEnds: stored.CRLineEnds}
		return f.keep(v), nil
	}
	// A file's language can depend on both its path and its text.
	if f.Raw, err = f.base.AppendOriginal(f.Raw[:0], blob); err != nil {
		return nil, err
	}
	return f.fromBytes(file.Path, f.Raw)
}

func (f *fileWriter) fromBytes(path string, raw []byte) (_ *version, err error) {
	hash := sha256.Sum256(raw)
	if v := f.find(hash); v != nil {
		return v, nil
	}
	if f.Text, _, err = transform.Append(unicode.BOMOverride(transform.Nop), f.Text[:0], raw); err != nil {
		return nil, fmt.Errorf("decoding %s: %w", path, err)
	}
	isExtended := f.batch.target.Format >= extendedFormat
	switch {
	case source.IsBinary(f.Text):
		return f.withoutText(path, source.Binary, hash, len(raw))
	case isExtended && source.IsLFSPointer(f.Text):
		// The pointer's own hash may name a blob that has its text.
		return f.withoutText(path, source.LFSPointer, skippedHash(source.LFSPointer, string(hash[:])), 0)
	}
	crLineEnds := source.HasCRLineEnds(f.Text)
	file := table.File{Path: path, Traits: detect.Detect(path, f.Text), CRLineEnds: crLineEnds && isExtended}
	key := segment.BlobKey{Hash: hash, Syntax: f.run.syntaxOf(file.Language)}
	if key.Syntax == symbol.Plain && bytes.IndexByte(f.Text, 0) >= 0 {
		key.Syntax = symbol.PlainWithNUL
	}
	v, err := f.add(file, key, writer.Content{Size: len(raw), Raw: raw, Text: f.Text})
	if err == nil {
		v.crLineEnds = crLineEnds
	}
	return v, err
}

func (f *fileWriter) skipped(file listedFile, reason source.Skip) (*version, error) {
	reason = storableSkip(reason, f.batch.target.Format)
	return f.withoutText(file.Path, reason, skippedHash(reason, file.ObjectID), 0)
}

// skippedHash names the blob of a file without content after what is known of it, so that a change shows.
func skippedHash(reason source.Skip, id string) [sha256.Size]byte {
	return sha256.Sum256(fmt.Appendf(nil, "\x00skipped %d %x", reason, id))
}

func (f *fileWriter) withoutText(path string, reason source.Skip, hash [sha256.Size]byte, size int) (*version, error) {
	if v := f.find(hash); v != nil {
		return v, nil
	}
	file := table.File{Path: path, Traits: detect.Detect(path, nil), Skip: reason}
	return f.add(file, segment.BlobKey{Hash: hash}, writer.Content{Size: size})
}

func (f *fileWriter) add(file table.File, key segment.BlobKey, c writer.Content) (_ *version, err error) {
	if file.Blob, err = f.blobs.Put(key, c); errors.Is(err, ctags.ErrFailed) {
		return nil, fmt.Errorf("%s: %w; leave the file out, or index without ctags", file.Path, err)
	} else if err != nil {
		return nil, err
	}
	return f.keep(version{File: file, key: key, size: c.Size}), nil
}

func (f *fileWriter) find(hash [sha256.Size]byte) *version {
	for i := range f.versions {
		if f.versions[i].key.Hash == hash {
			return &f.versions[i]
		}
	}
	return nil
}

func (f *fileWriter) keep(v version) *version {
	f.versions = append(f.versions, v)
	return &f.versions[len(f.versions)-1]
}

// syntaxOf is part of a blob's key, so repos indexed with and without ctags never share an outline that differs.
func (r *run) syntaxOf(languageName string) symbol.Syntax {
	syntax := detect.SyntaxOf(languageName)
	if r.change.Ctags && ctags.Reads(syntax) {
		return syntax | symbol.FromCtags
	}
	return syntax
}
