package maintenance

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tine-search/tine/internal/storage/catalog"
	"github.com/tine-search/tine/internal/storage/store"
)

// DefaultRetention is how long a generation stays after it is superseded, for the cursors that pin it.
const DefaultRetention = time.Hour

// abandonedAfter is the age at which a temporary file is taken for abandoned. One in use changes far more often.
const abandonedAfter = time.Hour

// A GCSummary says what GC did.
type GCSummary struct {
	// Generation is the store's newest after the run.
	Generation uint64
	Retired    int
	Deleted    int
	BytesFreed int64
}

type collector struct {
	store     store.Store
	retention time.Duration
	// minOrphanAge is the age below which an object that no generation names may be a running writer's upload.
	minOrphanAge time.Duration
	summary      *GCSummary
}

// GC retires old generations, and deletes the objects that no retained one names. It is safe to run beside queries,
// writers and another GC, and to kill.
//
// It first commits a new epoch. A writer that finds a newer epoch than that of its uploads writes them again. So no
// later generation can name an object of an older epoch, unless the generation that began the new epoch names it too.
func GC(ctx context.Context, s store.Store, retention time.Duration) (*GCSummary, error) {
	if retention < 0 {
		return nil, fmt.Errorf("the time to retain generations is negative: %s", retention)
	}
	c := &collector{store: s, retention: retention, minOrphanAge: retention, summary: new(GCSummary)}
	latest, err := catalog.LatestWritable(ctx, s)
	if err == nil {
		err = c.run(ctx, latest)
	}
	if err != nil {
		return nil, err
	}
	return c.summary, nil
}

func (c *collector) run(ctx context.Context, latest *catalog.Generation) error {
	garbage, err := c.findGarbage(ctx, latest)
	if err != nil {
		return err
	}
	// A new epoch makes running writers start over, so begin none for objects that may be their recent uploads.
	if slices.ContainsFunc(garbage, c.isOrphan) {
		if latest, err = beginEpoch(ctx, c.store, latest); err != nil {
			return err
		}
		if garbage, err = c.findGarbage(ctx, latest); err != nil {
			return err
		}
	}
	c.summary.Generation = latest.Number
	err = c.delete(ctx, garbage, func(info store.Info) bool {
		epoch, _ := catalog.EpochOf(info.Name)
		return epoch < latest.Epoch
	})
	if err == nil && latest.Format > 1 {
		err = prune(ctx, c.store)
	}
	if err != nil {
		return err
	}
	return c.deleteLeftovers(ctx, latest)
}

func (c *collector) isOrphan(info store.Info) bool {
	return time.Since(info.Modified) >= c.minOrphanAge
}

func prune(ctx context.Context, s store.Store) error {
	listing, err := catalog.List(ctx, s)
	if err != nil {
		return err
	}
	return listing.Prune(ctx, s)
}

func beginEpoch(ctx context.Context, s store.Store, latest *catalog.Generation) (*catalog.Generation, error) {
	for {
		next := latest.Next()
		next.Epoch++
		err := catalog.Commit(ctx, s, next)
		if !errors.Is(err, catalog.ErrConflict) {
			return next, err
		}
		if latest, err = catalog.LatestWritable(ctx, s); err != nil {
			return nil, err
		}
	}
}

// findGarbage retires the expired generations before latest, and lists the objects that no other one names.
func (c *collector) findGarbage(ctx context.Context, latest *catalog.Generation) ([]store.Info, error) {
	numbers, _, err := catalog.Retained(ctx, c.store)
	if err != nil {
		return nil, err
	}
	named := latest.ObjectNames()
	successor := latest
	for _, number := range slices.Backward(numbers) {
		if number >= latest.Number {
			continue
		}
		if c.retention == 0 || time.Since(successor.CommittedAt) >= c.retention {
			if err := c.retire(ctx, number); err != nil {
				return nil, err
			}
			continue
		}
		generation, err := loadForCollection(ctx, c.store, number, successor, latest)
		if err != nil {
			return nil, err
		}
		if generation != nil {
			addObjectNames(named, generation)
			successor = generation
		}
	}
	objects, err := c.listOwn(ctx, catalog.ObjectsFolder)
	return slices.DeleteFunc(objects, func(info store.Info) bool { return named[info.Name] }), err
}

// listOwn leaves out what Tine did not write: the store may share its directory, or be a mistyped path.
func (c *collector) listOwn(ctx context.Context, folder string) ([]store.Info, error) {
	infos, err := c.store.List(ctx, folder, "")
	return slices.DeleteFunc(infos, func(info store.Info) bool { return !isOwn(info.Name) }), err
}

func isOwn(name string) bool {
	if id, isHint := strings.CutPrefix(name, catalog.HintsFolder+"/"); isHint {
		_, err := strconv.ParseUint(id, 10, 32)
		return err == nil
	}
	object := strings.TrimPrefix(name, marksFolder+"/")
	_, isUpload := catalog.EpochOf(object)
	_, isGeneration := catalog.NumberOf(object)
	return isUpload || isGeneration || store.IsTemp(name)
}

func addObjectNames(named map[string]bool, generation *catalog.Generation) {
	for _, object := range generation.Objects() {
		named[object.Name] = true
	}
}

// deleteLeftovers deletes what killed writers, removed repos and repairs have left beside the objects.
func (c *collector) deleteLeftovers(ctx context.Context, latest *catalog.Generation) error {
	wanted := latest.ObjectNames()
	for i := range latest.Repos {
		wanted[catalog.HintName(&latest.Repos[i])] = true
	}
	for _, folder := range []string{store.TempFolder, catalog.HintsFolder, marksFolder} {
		infos, err := c.listOwn(ctx, folder)
		if err != nil {
			return err
		}
		err = c.delete(ctx, infos, func(info store.Info) bool {
			return !wanted[strings.TrimPrefix(info.Name, marksFolder+"/")] && time.Since(info.Modified) > abandonedAfter
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *collector) delete(ctx context.Context, infos []store.Info, unwanted func(store.Info) bool) error {
	for _, info := range infos {
		if !unwanted(info) {
			continue
		}
		if err := c.deleteObject(ctx, info.Name, info.Size); err != nil {
			return err
		}
	}
	return nil
}

func (c *collector) deleteObject(ctx context.Context, name string, size int64) error {
	if err := errors.Join(ctx.Err(), c.store.Delete(ctx, name)); err != nil {
		return err
	}
	c.summary.Deleted++
	c.summary.BytesFreed += size
	return nil
}

func (c *collector) retire(ctx context.Context, number uint64) error {
	if err := catalog.Retire(ctx, c.store, number); err != nil {
		return err
	}
	c.summary.Retired++
	return nil
}
