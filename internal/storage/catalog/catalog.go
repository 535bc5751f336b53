package catalog

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tine-search/tine/internal/storage/format"
	"github.com/tine-search/tine/internal/storage/store"
)

// Format is the format of a new store, and this build's version as a reader and a writer. A store of an older format
// keeps it until it is upgraded. Package format says when to raise it.
const Format = 2

// Folder holds a store's generations, one object each.
const Folder = "catalog"

// The number of slices in a new store, and the most that one can have.
const (
	DefaultSlices = 32
	MaxSlices     = 4096
)

// CheckSliceCount refuses a number of slices that no store can have.
func CheckSliceCount(count int) error {
	if count < 1 || count > MaxSlices {
		return fmt.Errorf("a store has from 1 to %d slices, not %d", MaxSlices, count)
	}
	return nil
}

var (
	// ErrGone is for a generation that gc has retired.
	ErrGone = errors.New("the generation is no longer retained")
	// ErrConflict is for a commit whose number another writer took first.
	ErrConflict = errors.New("another writer committed first")
)

// A DamageError says that a generation's object is not what was written.
type DamageError struct {
	Number uint64
	Cause  error
}

func (e *DamageError) Error() string { return "damaged: " + e.Cause.Error() }

// ObjectName returns the name of a generation's object. The names sort as the numbers do.
func ObjectName(number uint64) string { return fmt.Sprintf("%s/%016d.json", Folder, number) }

// NumberOf is the inverse of ObjectName.
func NumberOf(name string) (uint64, bool) {
	number, err := strconv.ParseUint(strings.TrimSuffix(path.Base(name), ".json"), 10, 64)
	return number, err == nil && name == ObjectName(number)
}

// Load reads one generation. It fails with fs.ErrNotExist if that is not yet committed, or ErrGone if it is retired.
func Load(ctx context.Context, s store.Store, number uint64) (*Generation, error) {
	return LoadNear(ctx, s, number, nil)
}

// LoadNear is Load, but does not read again the layers that the generation shares with known, which may be nil.
func LoadNear(ctx context.Context, s store.Store, number uint64, known *Generation) (*Generation, error) {
	generation, err := read(ctx, s, number, known)
	return checkRetired(ctx, s, number, generation, err)
}

// read returns what has a generation's name, which may be a stalled writer's object if the name was freed.
func read(ctx context.Context, s store.Store, number uint64, known *Generation) (*Generation, error) {
	data, err := store.ReadAll(ctx, s, ObjectName(number))
	if err != nil {
		return nil, fmt.Errorf("reading generation %d: %w", number, err)
	}
	generation, err := decode(ctx, s, data, number, known)
	if err != nil {
		return nil, fmt.Errorf("%s in store %s: %w", ObjectName(number), s, err)
	}
	return generation, nil
}

// checkRetired returns what read did, or ErrGone if the generation is retired after all.
func checkRetired(
	ctx context.Context, s store.Store, number uint64, generation *Generation, readErr error,
) (*Generation, error) {
	_, damaged := errors.AsType[*DamageError](readErr)
	if readErr != nil && !damaged && !errors.Is(readErr, fs.ErrNotExist) {
		return nil, readErr
	}
	var retired bool
	if damaged {
		// Its layers may have been deleted since its own object was read.
		retired, _ = isTombstone(ctx, s, number)
	}
	switch fenced, err := isFenced(ctx, s, number); {
	case retired || fenced:
		return nil, fmt.Errorf("%s in store %s: %w", ObjectName(number), s, ErrGone)
	case err != nil:
		return nil, fmt.Errorf("reading generation %d: %w", number, err)
	}
	return generation, readErr
}

// CheckWritable fails with format.ErrTooNew if only a newer writer may build on the generation: this one would drop
// what it does not know. A writer calls it before it uploads, marks or deletes anything.
func (g *Generation) CheckWritable() error {
	if err := g.header.CheckWriter(Format); err != nil {
		return fmt.Errorf("cannot write to the store: catalog %w", err)
	}
	return nil
}

// writtenFormat is the format in which this build continues the generation's store.
func (g *Generation) writtenFormat() int { return min(cmp.Or(g.Format, Format), Format) }

// Next returns a copy of the generation, numbered one higher, to change and commit.
// A slice's own lists are shared with the original: replace them, do not write into them.
func (g *Generation) Next() *Generation {
	return &Generation{
		header: g.header, layers: g.layers, previous: g.Objects(),
		Format: g.writtenFormat(), Number: g.Number + 1, Epoch: g.Epoch, CommittedAt: g.CommittedAt,
		NextRepoID: g.NextRepoID, DroppedBytes: g.DroppedBytes,
		Repos: slices.Clone(g.Repos), Slices: slices.Clone(g.Slices),
	}
}

// Commit makes a generation the newest, or fails with ErrConflict. All that it names must be in the store already.
// If the error is also ErrGone, gc has retired the number, and there is no telling whether this commit won it.
func Commit(ctx context.Context, s store.Store, g *Generation) error {
	if err := g.CheckWritable(); err != nil {
		return err
	}
	g.Format = g.writtenFormat()
	g.header = format.Header{Format: g.Format}
	if g.Format > 1 {
		g.header.MinReader = g.Format
		g.header.MinWriter = g.Format
	}
	g.CommittedAt = time.Now().UTC()
	slices.SortFunc(g.Repos, func(a, b Repo) int { return strings.Compare(a.Name, b.Name) })
	if err := g.commit(ctx, s); err != nil {
		return fmt.Errorf("committing generation %d: %w", g.Number, err)
	}
	g.previous = nil
	return nil
}

func (g *Generation) commit(ctx context.Context, s store.Store) error {
	if err := checkFree(ctx, s, g.Number); err != nil {
		return err
	}
	data, uploaded, err := g.encode(ctx, s)
	if err == nil {
		err = create(ctx, s, ObjectName(g.Number), data)
		if err == nil {
			return checkFence(ctx, s, g.Number)
		}
		if !errors.Is(err, ErrConflict) || errors.Is(err, ErrGone) {
			return err
		}
	}
	for _, object := range uploaded {
		_ = s.Delete(ctx, object.Name) // What stays, gc finds.
	}
	return err
}

// checkFree tells a slow writer for certain that it has lost, which put-if-absent cannot once the winner is retired.
func checkFree(ctx context.Context, s store.Store, number uint64) error {
	if _, err := isTombstone(ctx, s, number); !errors.Is(err, fs.ErrNotExist) {
		return cmp.Or(err, ErrConflict)
	}
	if fenced, err := isFenced(ctx, s, number); fenced || err != nil {
		return cmp.Or(err, ErrConflict)
	}
	return nil
}

// checkFence fails if a number that was just taken may have been used before, and freed.
func checkFence(ctx context.Context, s store.Store, number uint64) error {
	if fenced, err := isFenced(ctx, s, number); !fenced {
		return err
	}
	_ = s.Delete(ctx, ObjectName(number)) // No reader trusts it, and gc would delete it too.
	return fmt.Errorf("%w: %w", ErrConflict, ErrGone)
}

// create is put-if-absent for bytes that no other writer has. A request whose reply is lost, to S3 or NFS, is sent
// again and finds the name taken by itself, so only the bytes can say who won.
func create(ctx context.Context, s store.Store, name string, data []byte) error {
	if err := s.Create(ctx, name, bytes.NewReader(data), int64(len(data))); !errors.Is(err, fs.ErrExist) {
		return err
	}
	switch found, err := store.ReadAll(ctx, s, name); {
	case err != nil || bytes.Equal(found, data):
		return err
	case len(found) == 0:
		return fmt.Errorf("%w: %w", ErrConflict, ErrGone)
	}
	return ErrConflict
}
