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
	"github.com/tine-search/tine/internal/lang/profile"
	"github.com/tine-search/tine/internal/lang/symbol"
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
	// mergeBatch is how many files are listed together.
	mergeBatch = 256
)

// An overlay is a cxx.Source with two repos that no store has. Once its files are added it is safe for concurrent use.
type overlay struct {
	cxx.Source
	job   *Job
	files []*ownFile
	// byPath has your files by their path in the repo, and byNewPath by their path afterwards.
	byPath, byNewPath map[string]*ownFile
	// made has the texts that no repo has, and configs the header that addConfig has made for each side.
	made      map[wire.FileID][]byte
	madeBytes int
	configs   map[uint32]wire.FileID
	// targets are the back ends that have a whole file of yours.
	targets map[string]bool
}

func newOverlay(job *Job) *overlay {
	return &overlay{
		Source: job.Source, job: job,
		byPath: map[string]*ownFile{}, byNewPath: map[string]*ownFile{},
		made: map[wire.FileID][]byte{}, configs: map[uint32]wire.FileID{}, targets: map[string]bool{},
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
		if target := profile.TargetOfSource(f.Path); target != "" && f.isWhole {
			o.targets[target] = true
		}
	}
	if err := o.addConfig(ctx, o.job.Base.ID, before); err != nil {
		return err
	}
	return o.addConfig(ctx, o.job.Onto.ID, after)
}

// isRegenerated says whether the build makes a file from your back end's own .td files.
// Onto's copy, which was made from onto's, then says nothing about your code.
func (o *overlay) isRegenerated(file string) bool {
	return symbol.IsFragment(file) && o.targets[profile.TargetOfTable(file)]
}

// make adds a text that no repo has.
func (o *overlay) make(at string, text []byte) wire.FileID {
	// The prefix keeps it apart from any stored file, whose traits the cache keeps with the text.
	id := wire.FileID{Path: at, Blob: sha256.Sum256(append([]byte("made\x00"), text...))}
	o.made[id] = text
	o.madeBytes += len(text)
	return id
}

// listing returns the row of a text that was made for one side.
func (o *overlay) listing(id wire.FileID, side uint32) wire.File {
	return wire.File{Path: id.Path, Blob: id.Blob, Repos: roaring.BitmapOf(side), Size: int64(len(o.made[id]))}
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
	for _, f := range files {
		base := find(listed, f.Path, o.job.Base.ID)
		if base == nil || base.Skip != source.NotSkipped {
			continue
		}
		texts, err := o.Source.Inspect(ctx, []wire.Inspection{
			{FileID: f.FileID, Text: true}, {FileID: idOf(base), Text: true},
			{FileID: idOf(o.successor(listed, base)), Text: true},
		})
		if err != nil {
			return err
		}
		if err := o.merge(f, &texts[0], &texts[1], &texts[2]); err != nil {
			return err
		}
	}
	return nil
}

// successor returns onto's version of a file, which may be its only new one of that base name, or else the file itself.
func (o *overlay) successor(listed []wire.File, base *wire.File) *wire.File {
	var found []*wire.File
	for i := range listed {
		switch f := &listed[i]; {
		case !f.Repos.Contains(o.job.Onto.ID) || f.Skip != source.NotSkipped:
		case f.Path == base.Path:
			return f
		case path.Base(f.Path) != path.Base(base.Path) || o.byPath[f.Path] != nil:
		case find(listed, f.Path, o.job.Base.ID) == nil:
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
	if o.byNewPath[onto.File.Path] != nil {
		// Two files of one base name cannot both have moved there.
		onto = base
	}
	text := f.takeAlong(own.Text, base.Text, onto.Text)
	if text == nil {
		return nil
	}
	f.after = o.make(onto.File.Path, text)
	o.byNewPath[f.after.Path] = f
	if o.madeBytes > maxMergedBytes {
		return api.Errorf(api.OverLimit,
			"the files that %s edits have over %d MiB; select your code with a filter", o.job.Repo.Name, maxMergedBytes>>20)
	}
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
		if own := o.byPath[f.Path]; own != nil && own.FileID == idOf(&f) && own.after != own.FileID {
			files = append(files, o.listing(own.after, after))
		}
		if f.Repos = o.sidesOf(&f, inBase[f.Path], inOnto[f.Path]); !f.Repos.IsEmpty() {
			files = append(files, f)
		}
	}
	for side, isBuilt := range []map[string]bool{before: inBase, after: inOnto} {
		id, exists := o.configs[uint32(side)]
		if exists && slices.Contains(baseNames, path.Base(id.Path)) && !isBuilt[id.Path] {
			files = append(files, o.listing(id, uint32(side)))
		}
	}
	return files, err
}

// sidesOf returns those that have a stored file, given whether the base and onto have any at its path.
func (o *overlay) sidesOf(f *wire.File, isInBase, isInOnto bool) *roaring.Bitmap {
	isOwn := f.Repos.Contains(o.job.Repo.ID)
	if own := o.byPath[f.Path]; own != nil {
		return sides(isOwn, isOwn && own.after == own.FileID)
	}
	// A file that only the repo has comes along even if it is not checked, since your code may include it.
	isAdded := isOwn && !isInBase
	isAfter := f.Repos.Contains(o.job.Onto.ID) || isAdded && !isInOnto
	return sides(f.Repos.Contains(o.job.Base.ID) || isAdded, isAfter && o.byNewPath[f.Path] == nil)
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
	isMade := func(f wire.Inspection) bool { return o.made[f.FileID] != nil }
	stored, err := o.Source.Inspect(ctx, slices.DeleteFunc(slices.Clone(files), isMade))
	if err != nil {
		return nil, err
	}
	inspected := make([]wire.Inspected, len(files))
	for i, f := range files {
		if !isMade(f) {
			inspected[i] = stored[0]
			stored = stored[1:]
			continue
		}
		inspected[i].File = wire.SourceFile{FileID: f.FileID, Syntax: symbol.CFamily, Repos: sides(true, true)}
		inspected[i].Text = o.made[f.FileID]
	}
	return inspected, nil
}
