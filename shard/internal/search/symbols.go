package search

import (
	"slices"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/internal/storage/segment"
)

// manyLookups is from how many on it pays to read a TableGen outline once for all the classes that are asked about.
const manyLookups = 16

// symbols looks names up in the outlines.
func (j *job) symbols(request *wire.SymbolsRequest) (*wire.SymbolsReply, error) {
	found := make([][][]wire.FileSymbols, len(j.views))
	err := j.eachView(func(w *worker, index int) (err error) {
		files := sourceFiles{job: j, view: j.views[index]}
		if len(request.Lookups) >= manyLookups {
			files.children = map[uint32]map[string][]symbol.Symbol{}
		}
		found[index] = make([][]wire.FileSymbols, len(request.Lookups))
		for i := 0; i < len(request.Lookups) && err == nil; i++ {
			if found[index][i], err = w.lookUp(&files, request.Lookups[i]); err == nil {
				err = j.ctx.Err()
			}
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	reply := &wire.SymbolsReply{Found: make([][]wire.FileSymbols, len(request.Lookups))}
	for _, ofView := range found {
		for i, files := range ofView {
			reply.Found[i] = append(reply.Found[i], files...)
		}
	}
	return reply, nil
}

func (w *worker) lookUp(files *sourceFiles, lookup wire.Lookup) (found []wire.FileSymbols, err error) {
	view := files.view
	var blobs []uint32
	err = view.Names(segment.ExactName(lookup.Name), func(p symbol.Posting, blob uint32) bool {
		if isWanted(lookup.Want, p.Kind, p.Role) && (lookup.Syntax == symbol.Plain || view.Blob(blob).Syntax == lookup.Syntax) {
			blobs = append(blobs, blob)
		}
		return true
	})
	if err != nil {
		return nil, err
	}
	slices.Sort(blobs)
	for _, blob := range slices.Compact(blobs) {
		var shared wire.FileSymbols
		for _, row := range view.rowsOfBlob.of(int(blob)) {
			if !w.job.sees(view, int(row)) {
				continue
			}
			if shared.Symbols == nil {
				if err := view.Outline(blob, &w.outline); err != nil {
					return nil, err
				}
				if lookup.Want == wire.WantDeriving && lookup.Syntax == symbol.TableGen && files.children != nil {
					shared.Symbols = files.childrenIn(blob, &w.outline)[lookup.Name]
				} else {
					shared = symbolsOf(&w.outline, lookup)
				}
			}
			shared.File = files.describe(int(row))
			found = append(found, shared)
		}
	}
	return found, nil
}

func isWanted(want wire.Want, kind symbol.Kind, role symbol.Role) bool {
	switch want {
	case wire.WantDeriving:
		return role == symbol.Derived
	case wire.WantTypes:
		return role == symbol.Definition && (kind == symbol.Class || kind == symbol.Enum) || role != symbol.Derived && kind == symbol.Typedef
	default:
		return role != symbol.Derived
	}
}

func symbolsOf(outline *symbol.Reader, lookup wire.Lookup) (found wire.FileSymbols) {
	if lookup.Want == wire.WantDeriving {
		found.Symbols = outline.Deriving(lookup.Name)
	} else {
		found.Symbols = slices.DeleteFunc(outline.Candidates(lookup.Name), func(s symbol.Symbol) bool {
			return !isWanted(lookup.Want, s.Kind, s.Role)
		})
	}
	if slices.ContainsFunc(found.Symbols, func(s symbol.Symbol) bool { return s.Qualifier != "" }) {
		found.Usings = outline.Usings()
	}
	return found
}

// sourceFiles describes rows of one view, which share few sets of repos.
type sourceFiles struct {
	job  *job
	view *View
	sets map[uint32]*roaring.Bitmap
	// children has, by blob, the symbols that derive from each name.
	children map[uint32]map[string][]symbol.Symbol
}

func (f *sourceFiles) describe(row int) wire.SourceFile {
	r := &f.view.Table.Rows[row]
	if f.sets == nil {
		f.sets = map[uint32]*roaring.Bitmap{}
	}
	if f.sets[r.Set] == nil {
		f.sets[r.Set] = f.job.selected(f.view.Table.Repos(row))
	}
	blob := f.view.Blob(r.Blob)
	return wire.SourceFile{FileID: wire.FileID{Path: r.Path, Blob: blob.Hash}, Traits: r.Traits, Syntax: blob.Syntax, Repos: f.sets[r.Set]}
}

func (f *sourceFiles) childrenIn(blob uint32, outline *symbol.Reader) map[string][]symbol.Symbol {
	if f.children[blob] == nil {
		f.children[blob] = outline.ByParent()
	}
	return f.children[blob]
}
