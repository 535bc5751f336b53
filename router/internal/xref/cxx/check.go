package cxx

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/lang/cxx/include"
	"github.com/tine-search/tine/internal/lang/cxx/preprocess"
	"github.com/tine-search/tine/internal/lang/cxx/sema"
)

// Sources returns some files in order, with nil for one that cannot be reached. It is safe for concurrent use.
func (r *Resolver) Sources(ctx context.Context, ids ...wire.FileID) ([]*sema.Source, error) {
	files, err := r.load(ctx, ids)
	sources := make([]*sema.Source, len(files))
	for i, f := range files {
		if f != nil {
			sources[i] = f.Source
		}
	}
	return sources, err
}

// A CheckRequest asks for the checks of some files of one translation unit, among the headers of one repo.
type CheckRequest struct {
	Repo uint32
	// Earlier is the repo that the files were written for. A header that has moved since is read where it is now.
	Earlier uint32
	Main    wire.FileID
	// Offsets has the names to check in each file.
	Offsets map[wire.FileID][]int32
}

// Check returns nil if a file cannot be reached. It is safe for concurrent use.
func (r *Resolver) Check(ctx context.Context, request CheckRequest) (_ *sema.Report, err error) {
	defer recoverPanic(request.Main.Path, &err)
	var ids []wire.FileID
	for id := range request.Offsets {
		ids = append(ids, id)
	}
	slices.SortFunc(ids, func(a, b wire.FileID) int { return strings.Compare(a.Path, b.Path) })
	files, err := r.load(ctx, append(ids, request.Main))
	if err != nil || slices.Contains(files, nil) {
		return nil, err
	}
	repos := roaring.BitmapOf(request.Repo)
	e := r.newEnvironment(repos)
	defer e.release()
	for _, f := range files {
		e.add(placedFile{f, repos})
	}
	selections := make([]sema.Selection, len(ids))
	for i, id := range ids {
		selections[i] = sema.Selection{File: e.own[id.Path].Source, Offsets: request.Offsets[id]}
	}
	return sema.CheckUnit(ctx, movedHeaders{e, request.Earlier}, e.own[request.Main.Path].Source, selections)
}

// movedHeaders lets the check go on past an #include of a header that has moved.
type movedHeaders struct {
	*environment
	earlier uint32
}

// Find is part of sema.Environment.
func (m movedHeaders) Find(from *preprocess.File, inc preprocess.Include) (*sema.Source, bool) {
	source, isAmbiguous := m.environment.Find(from, inc)
	if source != nil || m.earlier == m.repo {
		return source, isAmbiguous
	}
	list := m.list(include.BaseName(inc.Name))
	if list == nil {
		return nil, false
	}
	h := list.choose(from.Path, inc)
	old := h.choiceIn(m.earlier)
	if old == nil || h.repos.Contains(m.repo) {
		return nil, false
	}
	moved := m.successor(old, list)
	if moved == "" {
		return nil, false
	}
	return m.environment.Find(from, preprocess.Include{Name: moved, Angled: true, Offset: inc.Offset, Index: -1})
}

// successor returns the path of the nearest header of the same base name that is new, or that the old one forwards to.
func (m movedHeaders) successor(old *choice, list *fileList) (best string) {
	// A move changes the last directory or two. A file further away only happens to have the name.
	const maxChangedDirectories = 2
	bestShared := strings.Count(old.file.Path, "/") - maxChangedDirectories - 1
	for i := range list.files {
		f := &list.files[i]
		shared := sharedDirectories(f.Path, old.file.Path)
		isBetter := shared > bestShared || shared == bestShared && f.Path < best
		hadPath := func(other wire.File) bool { return other.Path == f.Path && other.Repos.Contains(m.earlier) }
		if isBetter && f.Repos.Contains(m.repo) && (!slices.ContainsFunc(list.files, hadPath) || m.forwards(old, f.Path)) {
			best = f.Path
			bestShared = shared
		}
	}
	return best
}

func (m movedHeaders) forwards(old *choice, to string) bool {
	f, isCached := m.cache.files.Get(old.id())
	if !isCached {
		var wasTried bool
		if f, wasTried = m.opened[old.file]; !wasTried {
			m.missingFiles[old.id()] = old.file
		}
	}
	return slices.ContainsFunc(includesOf(f), func(inc preprocess.Include) bool {
		return strings.HasSuffix("/"+to, path.Clean("/"+inc.Name))
	})
}

// SignatureAt returns one declaration of an entity, on one line.
func SignatureAt(e *sema.Entity, site *sema.Site) string { return signatureAt(e, site) }
