package inspect

import (
	"cmp"
	"slices"
	"sync/atomic"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/internal/storage/outline"
	"github.com/tine-search/tine/internal/storage/segment"
	"github.com/tine-search/tine/shard/internal/job"
)

// minBulkLookups is the number of lookups from which it pays to group a TableGen outline by parent class once.
const minBulkLookups = 16

// Symbols looks names up in the outlines.
func Symbols(j *job.Job, request *wire.SymbolsRequest) (*wire.SymbolsReply, error) {
	found := make([][][]wire.FileSymbols, len(j.Views))
	var total atomic.Int64
	err := j.ForEachView(func(index int, view *job.View) (err error) {
		f := symbolFinder{job: j, request: request, view: view, outline: getOutline(), total: &total}
		defer putOutline(f.outline)
		if len(request.Lookups) >= minBulkLookups {
			f.children = map[uint32]map[string][]symbol.Symbol{}
		}
		found[index] = make([][]wire.FileSymbols, len(request.Lookups))
		for i, lookup := range request.Lookups {
			if err := j.Context.Err(); err != nil {
				return err
			}
			if found[index][i], err = f.lookUp(lookup); err != nil {
				return err
			}
		}
		return nil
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

// A symbolFinder answers one request's lookups in one slice.
type symbolFinder struct {
	job     *job.Job
	request *wire.SymbolsRequest
	view    *job.View
	outline *outline.Reader
	// total counts the symbols that all slices have found.
	total *atomic.Int64
	// repos caches the selected repos of each of the table's sets, of which there are few.
	repos map[uint32]*roaring.Bitmap
	// children, if not nil, caches by blob the symbols that derive from each name.
	children map[uint32]map[string][]symbol.Symbol
}

func (f *symbolFinder) lookUp(lookup wire.Lookup) (found []wire.FileSymbols, err error) {
	var blobs []uint32
	err = f.view.Names(segment.ExactName(lookup.Name), func(p symbol.Posting, blob uint32) bool {
		anySyntax := lookup.Syntax == symbol.Plain
		if isWanted(lookup.Kind, p.Kind, p.Role) && (anySyntax || f.view.Blob(blob).Syntax == lookup.Syntax) {
			blobs = append(blobs, blob)
		}
		return true
	})
	if err != nil {
		return nil, err
	}
	slices.Sort(blobs)
	named := 0
	for _, blob := range slices.Compact(blobs) {
		// The rows of one blob share its symbols.
		var shared wire.FileSymbols
		for _, row := range f.view.RowsByBlob.Rows(int(blob)) {
			if !f.job.Visible(f.view, int(row)) {
				continue
			}
			if shared.Symbols == nil {
				if shared, err = f.symbolsIn(blob, lookup); err != nil {
					return nil, err
				}
			}
			shared.File = SourceFile(f.view, int(row), f.reposOf(int(row)))
			found = append(found, shared)
			count := wire.CountSymbols(found[len(found)-1:])
			named += count
			total := int(f.total.Add(int64(count)))
			err := cmp.Or(f.job.Context.Err(), f.request.CheckNamed(lookup, named), f.request.CheckFound(total))
			if err != nil {
				return nil, err
			}
		}
	}
	return found, nil
}

func (f *symbolFinder) symbolsIn(blob uint32, lookup wire.Lookup) (wire.FileSymbols, error) {
	if err := f.view.Outline(blob, f.outline); err != nil {
		return wire.FileSymbols{}, err
	}
	limit, _ := f.request.Limits()
	if lookup.Kind != wire.LookupDerived && f.outline.HasMoreThan(limit, lookup.Name) {
		return wire.FileSymbols{}, f.request.CheckNamed(lookup, limit+1)
	}
	if lookup.Kind != wire.LookupDerived || lookup.Syntax != symbol.TableGen || f.children == nil {
		return symbolsOf(f.outline, lookup), nil
	}
	if f.children[blob] == nil {
		f.children[blob] = f.outline.ByParent()
	}
	return wire.FileSymbols{Symbols: f.children[blob][lookup.Name]}, nil
}

func (f *symbolFinder) reposOf(row int) *roaring.Bitmap {
	set := f.view.Table.Rows[row].Set
	if f.repos == nil {
		f.repos = map[uint32]*roaring.Bitmap{}
	}
	if f.repos[set] == nil {
		f.repos[set] = f.job.Selected(f.view.Table.Repos(row))
	}
	return f.repos[set]
}

func isWanted(lookup wire.LookupKind, kind symbol.Kind, role symbol.Role) bool {
	switch lookup {
	case wire.LookupDerived:
		return role == symbol.Derived
	case wire.LookupTypes:
		definesType := role == symbol.Definition && (kind == symbol.Class || kind == symbol.Enum)
		return definesType || role != symbol.Derived && kind == symbol.Typedef
	default:
		return role != symbol.Derived
	}
}

func symbolsOf(outline *outline.Reader, lookup wire.Lookup) (found wire.FileSymbols) {
	if lookup.Kind == wire.LookupDerived {
		found.Symbols = outline.Deriving(lookup.Name)
	} else {
		found.Symbols = slices.DeleteFunc(outline.Candidates(lookup.Name), func(s symbol.Symbol) bool {
			return !isWanted(lookup.Kind, s.Kind, s.Role)
		})
	}
	if slices.ContainsFunc(found.Symbols, func(s symbol.Symbol) bool { return s.Qualifier != "" }) {
		found.Usings = outline.Usings()
	}
	return found
}

// SourceFile describes a row. repos are the selected repos that have it.
func SourceFile(view *job.View, row int, repos *roaring.Bitmap) wire.SourceFile {
	r := &view.Table.Rows[row]
	blob := view.Blob(r.Blob)
	id := wire.FileID{Path: r.Path, Blob: blob.Hash}
	return wire.SourceFile{FileID: id, Traits: r.Traits, Syntax: blob.Syntax, Repos: repos}
}
