package maintenance

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/indexer/writer"
	"github.com/tine-search/tine/internal/storage/catalog"
	"github.com/tine-search/tine/internal/storage/slice"
	"github.com/tine-search/tine/internal/storage/store"
)

// A VerifyReport says what is wrong with a store.
type VerifyReport struct {
	// Generation is the newest.
	Generation uint64
	// Objects and Bytes count what was read.
	Objects int
	Bytes   int64
	Damaged []Damage
	// Reindex names the repos to index again, which repairs the newest generation.
	Reindex []string
	// NothingLost says that all content can still be read, so that a compaction repairs it too, without the sources.
	NothingLost bool
	// CatalogDamaged says that one copy of a layer of the newest generation is damaged, which any writer repairs.
	CatalogDamaged bool
}

// Damage is one object that is not as it was written.
type Damage struct {
	Object string
	Cause  error
}

// OK reports whether nothing is wrong.
func (r *VerifyReport) OK() bool { return len(r.Damaged) == 0 && len(r.Reindex) == 0 }

type verifier struct {
	store    store.Store
	segments *slice.SegmentCache
	// readOnly says why this version may not mark damage in the store, or is nil.
	readOnly error

	mu      sync.Mutex
	report  VerifyReport
	checked map[string]error
	// lost are the repos that lack files, and affected those that have files in a damaged slice.
	lost, affected *roaring.Bitmap
}

// Verify reads all that the newest generation names, or every retained one, and checks it against the catalog.
// It marks what is damaged in the store, for the next writer to repair.
func Verify(ctx context.Context, s store.Store, files store.Files, everyGeneration bool) (*VerifyReport, error) {
	v := &verifier{store: s, segments: slice.NewSegmentCache(files), checked: make(map[string]error)}
	for {
		numbers, newest, err := catalog.Retained(ctx, s)
		if err != nil {
			return nil, err
		}
		if newest == 0 {
			return nil, fmt.Errorf("store %s has no generation", s)
		}
		var older []uint64
		if everyGeneration {
			older = slices.DeleteFunc(numbers, func(n uint64) bool { return n == newest })
		}
		err = v.checkGenerations(ctx, older)
		if errors.Is(err, catalog.ErrGone) {
			// gc has retired the newest meanwhile, so what is missing of it is no damage. What was checked is not
			// read again, or on a busy store no try might ever be quick enough.
			v.report.Damaged = nil
			continue
		}
		if len(v.report.Damaged) > 0 && v.readOnly != nil {
			return &v.report, errors.Join(err, v.readOnly)
		}
		for _, damage := range v.report.Damaged {
			err = errors.Join(err, mark(ctx, s, damage.Object))
		}
		return &v.report, err
	}
}

func (v *verifier) checkGenerations(ctx context.Context, older []uint64) error {
	latest, err := catalog.Latest(ctx, v.store)
	damage, unreadable := errors.AsType[*catalog.DamageError](err)
	if unreadable {
		v.report.Damaged = append(v.report.Damaged, Damage{catalog.ObjectName(damage.Number), damage.Cause})
		latest, err = catalog.LastReadable(ctx, v.store)
	}
	if err != nil {
		return err
	}
	v.readOnly = latest.CheckWritable()
	if err := v.checkGeneration(ctx, latest); err != nil {
		return err
	}
	v.report.Generation = latest.Number
	v.report.CatalogDamaged = slices.ContainsFunc(latest.Layers(), func(layer store.Object) bool {
		return v.checked[layer.Name] != nil
	})
	v.report.NothingLost = v.lost.IsEmpty() && !unreadable
	for _, repo := range latest.Repos {
		if unreadable || v.lost.Contains(repo.ID) || v.report.NothingLost && v.affected.Contains(repo.ID) {
			v.report.Reindex = append(v.report.Reindex, repo.Name)
		}
	}
	return v.checkOlder(ctx, older)
}

func (v *verifier) checkOlder(ctx context.Context, numbers []uint64) error {
	for _, number := range numbers {
		generation, err := catalog.Load(ctx, v.store, number)
		if damage, damaged := errors.AsType[*catalog.DamageError](err); damaged {
			v.report.Damaged = append(v.report.Damaged, Damage{catalog.ObjectName(number), damage.Cause})
			continue
		}
		if err == nil {
			err = v.checkGeneration(ctx, generation)
		}
		if err != nil && !errors.Is(err, catalog.ErrGone) {
			return err
		}
	}
	return nil
}

func (v *verifier) checkGeneration(ctx context.Context, generation *catalog.Generation) error {
	v.lost = roaring.New()
	v.affected = roaring.New()
	found := make([][]Damage, len(generation.Slices))
	err := writer.ForEach(ctx, len(found), 0, func(ctx context.Context, w *writer.Worker, i int) (err error) {
		found[i], err = v.checkSlice(ctx, w, generation, generation.Slices[i])
		return err
	})
	if err != nil {
		return err
	}
	damaged, err := v.checkObjects(ctx, generation.Layers())
	damaged = append(damaged, slices.Concat(found...)...)
	if err == nil && len(damaged) > 0 {
		// Missing objects are no damage if gc has retired the generation meanwhile.
		_, err = catalog.Load(ctx, v.store, generation.Number)
	}
	if err != nil {
		return err
	}
	for _, damage := range damaged {
		if !slices.ContainsFunc(v.report.Damaged, func(known Damage) bool { return known.Object == damage.Object }) {
			v.report.Damaged = append(v.report.Damaged, damage)
		}
	}
	return nil
}

func (v *verifier) checkSlice(
	ctx context.Context, w *writer.Worker, generation *catalog.Generation, stored catalog.Slice,
) (found []Damage, err error) {
	if found, err = v.checkObjects(ctx, stored.Objects()); err != nil {
		return nil, err
	}
	lost := roaring.BitmapOf(stored.Lost...)
	affected := roaring.New()
	defer func() {
		v.mu.Lock()
		defer v.mu.Unlock()
		v.lost.Or(lost)
		v.affected.Or(affected)
	}()
	if len(found) == 0 {
		return nil, nil
	}

	opened, err := v.segments.Open(ctx, stored)
	if writer.IsDamage(err) {
		lost.Or(generation.RepoIDs())
		return found, nil
	}
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	for i := range opened.Table.Rows {
		affected.Or(opened.Table.Repos(i))
		if _, err := w.ReadStored(opened, &opened.Table.Rows[i]); err != nil {
			lost.Or(opened.Table.Repos(i))
		}
	}
	return found, nil
}

func (v *verifier) checkObjects(ctx context.Context, objects []store.Object) (found []Damage, err error) {
	for _, object := range objects {
		if err := v.checkObject(ctx, object); writer.IsDamage(err) {
			found = append(found, Damage{object.Name, err})
		} else if err != nil {
			return nil, err
		}
	}
	return found, nil
}

// checkObject reads an object from the store itself, once, however many generations name it.
func (v *verifier) checkObject(ctx context.Context, object store.Object) error {
	v.mu.Lock()
	err, done := v.checked[object.Name]
	v.mu.Unlock()
	if done {
		return err
	}
	reader, err := v.store.Open(ctx, object.Name)
	if err == nil {
		err = errors.Join(object.Check(reader), reader.Close())
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	v.checked[object.Name] = err
	v.report.Objects++
	v.report.Bytes += object.Size
	return err
}
