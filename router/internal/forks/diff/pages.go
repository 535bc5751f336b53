package diff

import (
	"cmp"
	"context"
	"strconv"
	"strings"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/api/difference"
	"github.com/tine-search/tine/internal/cluster/admit"
	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/linediff"
	"github.com/tine-search/tine/router/internal/fanout"
	"github.com/tine-search/tine/router/internal/forks/base"
	"github.com/tine-search/tine/router/internal/paging"
	"github.com/tine-search/tine/router/internal/pinned"
)

const (
	// maxPageBytes ends a page of diffs, which for generated files take a tenth of a second for each few megabytes.
	maxPageBytes = 8 << 20
	// maxPartBytes is the most of one file's diff that an entry holds.
	maxPartBytes = 4 << 20
	// streamWindowBytes is how much of a diff a stream fetches at once. A shard computes the diff again each time.
	streamWindowBytes = 48 << 20
)

// A listing is a request for a diff, and how far it has come.
type listing struct {
	*Pair
	hash       paging.QueryHash
	truncate   bool
	withTotals bool
	// question.After is the last path that is done. Of the next path, offset bytes or symbols are done.
	question wire.DiffRequest
	path     string
	offset   int
}

func begin(ctx context.Context, cluster fanout.Cluster, request *api.DiffRequest) (*listing, error) {
	limits := request.Paging
	if err := paging.Normalize(&limits); err != nil {
		return nil, err
	}
	l := &listing{hash: paging.HashQuery("diff", request.Base, request.Repo, request.Filter), truncate: request.Truncate}
	at, after, err := l.hash.Resume(request.At, limits.Cursor)
	if err != nil {
		return nil, err
	}
	r, err := pinned.Begin(ctx, cluster, at, limits.Partial)
	if err != nil {
		return nil, err
	}
	if l.Pair, err = NewPair(ctx, r, request.Base, request.Repo, request.Filter); err != nil {
		return nil, err
	}
	l.question = wire.DiffRequest{Files: limits.Limit, Bytes: min(limits.MaxBytes, maxPageBytes)}
	if l.question.View, err = viewOf(r, request.View); err != nil {
		return nil, err
	}
	if !request.NoContext {
		l.question.Context = cmp.Or(limits.Context, linediff.DefaultContext)
	}
	l.withTotals = request.WithTotals
	if after == nil {
		return l, l.skip(ctx, request.Skip)
	}
	l.question.After = after.Key.Path
	if fields := strings.SplitN(after.Key.Repo, " ", 3); len(fields) == 3 {
		if fields[0] != l.format() {
			return nil, api.Errorf(api.BadCursor, "the cursor is inside a file's diff, so view and context cannot change")
		}
		l.offset = paging.ParseOffset(fields[1])
		l.path = fields[2]
	}
	return l, nil
}

// skip moves past some files without reading them.
func (l *listing) skip(ctx context.Context, files int) error {
	for files > 0 {
		skipped, _, err := l.Files(ctx, l.question.After, min(files, maxFilesPerRound))
		if err != nil || len(skipped) == 0 {
			return err
		}
		l.question.After = skipped[len(skipped)-1].Path
		files -= len(skipped)
	}
	return nil
}

// format has what an offset depends on.
func (l *listing) format() string {
	return strconv.Itoa(int(l.question.View)) + "," + strconv.Itoa(l.question.Context)
}

func (l *listing) cursor() string {
	key := wire.Key{Path: l.question.After}
	if l.offset > 0 {
		key.Repo = l.format() + " " + strconv.Itoa(l.offset) + " " + l.path
	}
	return l.hash.Cursor(l.request.Generation.Number, key)
}

func viewOf(r *pinned.Request, view string) (wire.DiffView, error) {
	switch view {
	case "", api.ViewPatch:
		if r.Protocol() < wire.ProtocolForks {
			return wire.DiffPlain, nil
		}
		return wire.DiffHeadings, nil
	case api.ViewStat:
		return wire.DiffStat, r.NeedProtocol(wire.ProtocolForks)
	case api.ViewSymbols:
		return wire.DiffSymbols, r.NeedProtocol(wire.ProtocolForks)
	}
	return 0, api.Errorf(api.BadRequest,
		"view is %q, not %s, %s or %s", view, api.ViewPatch, api.ViewStat, api.ViewSymbols)
}

// Run returns a page of the files that a repo changes against a base, by path. A page ends inside a very long diff,
// and the next one computes that diff again.
func Run(ctx context.Context, cluster fanout.Cluster, request *api.DiffRequest) (*api.Diff, error) {
	l, err := begin(ctx, cluster, request)
	if err != nil {
		return nil, err
	}
	// One byte more than a part shows whether the part is the last, and whether it would end inside a character.
	changes, more, err := l.fetch(ctx, maxPartBytes+1)
	if err != nil {
		return nil, err
	}
	files := []api.FileDiff{}
	for i := range changes {
		files = append(files, l.nextPart(&changes[i]))
		if l.offset > 0 {
			more = true
			break
		}
	}
	answer, err := l.answer(ctx)
	if err != nil {
		return nil, err
	}
	answer.Files = files
	if more && answer.Complete {
		answer.Next = l.cursor()
	}
	return answer, nil
}

// Stream gives every changed file to emit, and returns the page without them.
func Stream(
	ctx context.Context, cluster fanout.Cluster, request *api.DiffRequest, emit func(*api.FileDiff) error,
) (*api.Diff, error) {
	l, err := begin(ctx, cluster, request)
	if err != nil {
		return nil, err
	}
	var memory admit.Reservation
	defer memory.Release()
	for more := true; more; {
		window, err := l.reserveWindow(ctx, &memory)
		if err != nil {
			return nil, err
		}
		var changes []wire.Change
		if changes, more, err = l.fetch(ctx, window); err != nil {
			return nil, err
		}
		for len(changes) > 0 {
			if change := &changes[0]; change.CutAfter > 0 && len(l.restOf(change)) <= maxPartBytes {
				more = true
				break
			}
			if err := emit(new(l.nextPart(&changes[0]))); err != nil {
				return nil, err
			}
			if l.offset == 0 {
				changes = changes[1:]
			}
		}
	}
	return l.answer(ctx)
}

// reserveWindow returns how much of a patch a stream may fetch next. A window stays in memory until the client has
// read it, so only the rest of a very long patch gets a large one, and such streams take turns.
func (l *listing) reserveWindow(ctx context.Context, memory *admit.Reservation) (bytes int, err error) {
	if l.offset == 0 {
		memory.Release()
		return maxPageBytes, nil
	}
	if !memory.Held() {
		// The window that was last read is not yet collected when the next arrives.
		err = memory.Resize(ctx, 2*streamWindowBytes)
	}
	return streamWindowBytes, err
}

// fetch returns the next changes, with at most some bytes of each patch unless a shard is too old for that.
func (l *listing) fetch(ctx context.Context, patchBytes int) ([]wire.Change, bool, error) {
	question := l.question
	if question.View == wire.DiffHeadings {
		question.Window = &wire.PatchWindow{Bytes: patchBytes, Path: l.path, Offset: l.offset}
	}
	return l.page(ctx, question)
}

// restOf returns what has been fetched of a patch from the listing's offset on.
func (l *listing) restOf(change *wire.Change) []byte {
	return change.Patch[min(max(l.offset-change.CutBefore, 0), len(change.Patch)):]
}

// answer is for a listing that has moved past its files.
func (l *listing) answer(ctx context.Context) (*api.Diff, error) {
	answer := &api.Diff{Base: l.Base.Name, Files: []api.FileDiff{}}
	isEmpty := l.question.After == "" && l.path == ""
	if (isEmpty || l.withTotals) && l.request.Protocol() >= wire.ProtocolForks {
		totals, err := base.Distance(ctx, l.request, l.Repo, l.Base, l.Pair.question)
		if err != nil {
			return nil, err
		}
		answer.Totals = totals
		answer.NothingCompared = isEmpty && totals.SameFiles == 0 && l.request.Complete()
	}
	answer.Coverage = l.request.Coverage()
	return answer, nil
}

// nextPart returns the entry for a change from the listing's offset, and moves past it.
func (l *listing) nextPart(change *wire.Change) api.FileDiff {
	file := api.FileDiff{
		FilePath: api.NewFilePath(change.Path), Status: Status(change.InBase, change.InRepo),
		Skipped: change.Skip.String(), Continued: l.offset > 0,
	}
	if !file.Continued {
		file.Added, file.Removed = change.CountLines()
		file.Note = noteOf(change)
	}
	if l.question.View == wire.DiffSymbols {
		rest := change.Symbols[min(l.offset, len(change.Symbols)):]
		file.Symbols = symbolChanges(rest[:min(len(rest), api.MaxPageSymbols)])
		file.More = len(file.Symbols) < len(rest)
	} else {
		rest := l.restOf(change)
		file.Diff = paging.FirstPart(rest, maxPartBytes)
		file.More = len(file.Diff) < len(rest)
	}
	l.path = change.Path
	l.offset += len(file.Diff) + len(file.Symbols)
	if !file.More || l.truncate {
		l.question.After = change.Path
		l.offset = 0
	}
	return file
}

func noteOf(change *wire.Change) string {
	switch {
	case change.Before != nil && change.After != nil:
		return difference.OfFiles(difference.File{Skipped: change.Before.Skip.String(), Size: change.Before.Size},
			difference.File{Skipped: change.After.Skip.String(), Size: change.After.Size})
	case change.CutBefore+change.CutAfter == 0 && len(change.Patch) <= maxPartBytes:
		return difference.OfPatch(change.Patch)
	}
	return ""
}

func symbolChanges(symbols []wire.SymbolChange) []api.SymbolChange {
	changes := make([]api.SymbolChange, len(symbols))
	for i, s := range symbols {
		changes[i] = api.SymbolChange{Name: s.Name, Kind: s.Kind.String(), Change: Status(s.InBase, s.InRepo), Line: s.Line}
	}
	return changes
}
