package catalog

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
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

// envelope is a generation as stored.
type envelope struct {
	format.Header
	CRC32C     uint32          `json:"crc32c"`
	Generation json.RawMessage `json:"generation"`
}

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// ObjectName returns the name of a generation's object. The names sort as the numbers do.
func ObjectName(number uint64) string { return fmt.Sprintf("%s/%016d.json", Folder, number) }

// NumberOf is the inverse of ObjectName.
func NumberOf(name string) (uint64, bool) {
	number, err := strconv.ParseUint(strings.TrimSuffix(path.Base(name), ".json"), 10, 64)
	return number, err == nil && name == ObjectName(number)
}

// Load reads one generation. It fails with fs.ErrNotExist if that is not yet committed, or ErrGone if it is retired.
func Load(ctx context.Context, s store.Store, number uint64) (*Generation, error) {
	data, err := store.ReadAll(ctx, s, ObjectName(number))
	if err != nil {
		return nil, fmt.Errorf("reading generation %d: %w", number, err)
	}
	generation, err := decode(data, number)
	if err != nil {
		return nil, fmt.Errorf("%s in store %s: %w", ObjectName(number), s, err)
	}
	return generation, nil
}

func decode(data []byte, number uint64) (*Generation, error) {
	if len(data) == 0 {
		return nil, ErrGone
	}
	var stored envelope
	if err := json.Unmarshal(data, &stored); err != nil {
		return nil, &DamageError{number, err}
	}
	if err := stored.CheckReader(Format); err != nil {
		return nil, fmt.Errorf("catalog %w", err)
	}
	if crc32.Checksum(stored.Generation, castagnoli) != stored.CRC32C {
		return nil, &DamageError{number, errors.New("wrong checksum")}
	}
	generation := &Generation{header: stored.Header}
	if err := json.Unmarshal(stored.Generation, generation); err != nil {
		return nil, &DamageError{number, err}
	}
	if generation.Number != number {
		return nil, &DamageError{number, fmt.Errorf("it holds generation %d", generation.Number)}
	}
	return generation, nil
}

func encode(g *Generation) ([]byte, error) {
	body, err := json.Marshal(g)
	if err != nil {
		return nil, err
	}
	return json.Marshal(envelope{Header: g.header, CRC32C: crc32.Checksum(body, castagnoli), Generation: body})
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
	next := *g
	next.Number++
	next.Format = g.writtenFormat()
	next.Repos = slices.Clone(g.Repos)
	next.Slices = slices.Clone(g.Slices)
	return &next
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
	data, err := encode(g)
	if err != nil {
		return err
	}
	if err := create(ctx, s, ObjectName(g.Number), data); err != nil {
		return fmt.Errorf("committing generation %d: %w", g.Number, err)
	}
	return nil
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
