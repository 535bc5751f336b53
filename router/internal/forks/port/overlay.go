package port

import (
	"context"
	"crypto/sha256"
	"path"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/indexer/source"
	"github.com/tine-search/tine/router/internal/xref/cxx"
)

// The two repos of an overlay: the base with your code, and onto with your code.
const (
	before uint32 = iota
	after
)

const (
	// maxMergedBytes bounds the merged texts, which stay in memory for the whole run.
	maxMergedBytes = 256 << 20
	// mergeBatch is how many files are read together, in three versions each.
	mergeBatch = 32
)

// An overlay is a cxx.Source with two repos that no store has. Once its files are added it is safe for concurrent use.
type overlay struct {
	cxx.Source
	job   *Job
	files []*ownFile
	// byPath has your files by their path in the repo, and byNewPath by their path afterwards.
	byPath, byNewPath map[string]*ownFile
	merged            map[wire.FileID][]byte
	mergedBytes       int
}

func newOverlay(job *Job) *overlay {
	return &overlay{
		Source: job.Source, job: job,
		byPath: map[string]*ownFile{}, byNewPath: map[string]*ownFile{}, merged: map[wire.FileID][]byte{},
	}
}

func (o *overlay) addFiles(ctx context.Context) error {
	for _, f := range o.job.Files {
		o.files = append(o.files, &ownFile{File: f, after: f.FileID, isWhole: true})
		o.byPath[f.Path] = o.files[len(o.files)-1]
	}
	for start := 0; start < len(o.files) && o.job.AddedLinesOnly; start += mergeBatch {
		api.ReportProgress(ctx, "finding your lines", start, len(o.files))
		if err := o.mergeFiles(ctx, o.files[start:min(start+mergeBatch, len(o.files))]); err != nil {
			return err
		}
	}
	for _, f := range o.files {
		o.byNewPath[f.after.Path] = f
	}
	return nil
}

// mergeFiles finds the lines that some files add to the base's, and takes them along into onto's.
func (o *overlay) mergeFiles(ctx context.Context, files []*ownFile) error {
	var names []string
	for _, f := range files {
		names = append(names, path.Base(f.Path))
	}
	slices.Sort(names)
	listed, err := o.Source.FilesNamed(ctx, slices.Compact(names))
	if err != nil {
		return err
	}
	var edited []*ownFile
	var asked []wire.Inspection
	for _, f := range files {
		base := find(listed, f.Path, o.job.Base.ID)
		if base == nil || base.Skip != source.NotSkipped {
			continue
		}
		edited = append(edited, f)
		for _, id := range []wire.FileID{f.FileID, idOf(base), idOf(o.successor(listed, base))} {
			asked = append(asked, wire.Inspection{FileID: id, Text: true})
		}
	}
	if len(asked) == 0 {
		return nil
	}
	texts, err := o.Source.Inspect(ctx, asked)
	for i := 0; i < len(edited) && err == nil; i++ {
		err = o.merge(edited[i], &texts[3*i], &texts[3*i+1], &texts[3*i+2])
	}
	return err
}

// successor returns onto's version of a file, which may be its only new one of that base name, or else the file itself.
func (o *overlay) successor(listed []wire.File, base *wire.File) *wire.File {
	var found []*wire.File
	for i := range listed {
		switch f := &listed[i]; {
		case !f.Repos.Contains(o.job.Onto.ID) || f.Skip != source.NotSkipped:
		case f.Path == base.Path:
			return f
		case path.Base(f.Path) == path.Base(base.Path) && find(listed, f.Path, o.job.Base.ID) == nil && o.byPath[f.Path] == nil:
			found = append(found, f)
		}
	}
	if len(found) == 1 {
		return found[0]
	}
	return base
}

func (o *overlay) merge(f *ownFile, own, base, onto *wire.Inspected) error {
	if own.File.Repos == nil || base.File.Repos == nil || onto.File.Repos == nil {
		// The answer is flagged as partial, and the file's other lines must not be taken for yours.
		f.isWhole = false
		return nil
	}
	text := f.takeAlong(own.Text, base.Text, onto.Text)
	if text == nil {
		return nil
	}
	if o.mergedBytes += len(text); o.mergedBytes > maxMergedBytes {
		return api.Errorf(api.OverLimit,
			"the files that %s edits have over %d MiB; select your code with a filter", o.job.Repo.Name, maxMergedBytes>>20)
	}
	// The prefix keeps it apart from any stored file, whose traits the cache keeps with the text.
	f.after = wire.FileID{Path: onto.File.Path, Blob: sha256.Sum256(append([]byte("merged\x00"), text...))}
	o.merged[f.after] = text
	return nil
}

func idOf(f *wire.File) wire.FileID { return wire.FileID{Path: f.Path, Blob: f.Blob} }

// find returns a repo's file at a path, or nil.
func find(files []wire.File, at string, repo uint32) *wire.File {
	for i := range files {
		if f := &files[i]; f.Path == at && f.Repos.Contains(repo) {
			return f
		}
	}
	return nil
}

// FilesNamed is part of cxx.Source.
func (o *overlay) FilesNamed(ctx context.Context, baseNames []string) (files []wire.File, _ error) {
	listed, err := o.Source.FilesNamed(ctx, baseNames)
	inBase := map[string]bool{}
	inOnto := map[string]bool{}
	for _, f := range listed {
		inBase[f.Path] = inBase[f.Path] || f.Repos.Contains(o.job.Base.ID)
		inOnto[f.Path] = inOnto[f.Path] || f.Repos.Contains(o.job.Onto.ID)
	}
	for _, f := range listed {
		isOwn := f.Repos.Contains(o.job.Repo.ID)
		// A file that only the repo has comes along even if it is not checked, since your code may include it.
		isAdded := isOwn && !inBase[f.Path]
		isBefore := f.Repos.Contains(o.job.Base.ID) || isAdded
		isAfter := (f.Repos.Contains(o.job.Onto.ID) || isAdded && !inOnto[f.Path]) && o.byNewPath[f.Path] == nil
		if own := o.byPath[f.Path]; own != nil {
			isBefore = isOwn
			isAfter = isOwn && own.after == own.FileID
			if isOwn && !isAfter {
				files = append(files, wire.File{
					Path: own.after.Path, Blob: own.after.Blob, Repos: roaring.BitmapOf(after),
					Language: f.Language, Size: int64(len(o.merged[own.after])),
				})
			}
		}
		if f.Repos = sides(isBefore, isAfter); !f.Repos.IsEmpty() {
			files = append(files, f)
		}
	}
	return files, err
}

func sides(isBefore, isAfter bool) *roaring.Bitmap {
	repos := roaring.New()
	if isBefore {
		repos.Add(before)
	}
	if isAfter {
		repos.Add(after)
	}
	return repos
}

// Inspect is part of cxx.Source.
func (o *overlay) Inspect(ctx context.Context, files []wire.Inspection) ([]wire.Inspected, error) {
	isMerged := func(f wire.Inspection) bool { return o.merged[f.FileID] != nil }
	stored, err := o.Source.Inspect(ctx, slices.DeleteFunc(slices.Clone(files), isMerged))
	if err != nil {
		return nil, err
	}
	inspected := make([]wire.Inspected, len(files))
	for i, f := range files {
		if !isMerged(f) {
			inspected[i] = stored[0]
			stored = stored[1:]
			continue
		}
		inspected[i] = wire.Inspected{File: o.byNewPath[f.Path].SourceFile, Text: o.merged[f.FileID]}
		inspected[i].File.FileID = f.FileID
	}
	return inspected, nil
}
