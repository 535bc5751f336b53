// Package table holds a slice's rows of path, blob and repos, and stores them as a checkpoint and deltas.
package table

import (
	"cmp"
	"sort"
	"strings"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/indexer/source"
	"github.com/tine-search/tine/internal/lang/detect"
)

// A Table is never changed once made. The zero Table is empty.
type Table struct {
	// Rows are sorted by path and then blob. No repo is in two rows of one path.
	Rows []Row
	// Sets are the distinct sets of repo ids, none of them empty.
	Sets []*roaring.Bitmap
}

// A Row is a file and the repos that have it.
type Row struct {
	File
	// Set indexes the table's Sets.
	Set uint32
}

// A File is one content at one path.
type File struct {
	Path string
	// ObjectID is git's id for the content, if any repo had it from git.
	ObjectID string
	detect.Traits
	Skip source.Skip
	// CRLineEnds marks a text with lines that end in CR alone. Format 1 cannot store it.
	CRLineEnds bool
	// Blob counts through all the segments of a slice.
	Blob uint32
}

func compareFiles(a, b *File) int {
	return cmp.Or(strings.Compare(a.Path, b.Path), cmp.Compare(a.Blob, b.Blob))
}

// Repos returns the repos that have a row. The bitmap is shared: do not change it.
func (t *Table) Repos(row int) *roaring.Bitmap { return t.Sets[t.Rows[row].Set] }

// Search returns the first row whose path is not before the given one.
func (t *Table) Search(path string) int {
	return sort.Search(len(t.Rows), func(row int) bool { return t.Rows[row].Path >= path })
}

// Versions returns the rows of a path, as a half-open range.
func (t *Table) Versions(path string) (from, to int) {
	from = t.Search(path)
	for to = from; to < len(t.Rows) && t.Rows[to].Path == path; {
		to++
	}
	return from, to
}

// merge walks two sorted lists of files in step. A file that one list lacks has index -1 there.
func merge(left, right int, leftFile, rightFile func(int) *File, visit func(l, r int)) {
	var l, r int
	for l < left || r < right {
		order := -1
		if l == left {
			order = 1
		} else if r < right {
			order = compareFiles(leftFile(l), rightFile(r))
		}
		switch {
		case order < 0:
			visit(l, -1)
			l++
		case order > 0:
			visit(-1, r)
			r++
		default:
			visit(l, r)
			l++
			r++
		}
	}
}

func (t *Table) file(row int) *File { return &t.Rows[row].File }
