// Package maintenance retires old generations, and deletes the objects that no retained one names.
//
// It first commits a new epoch. A writer that meets a newer epoch than its uploads have makes them again, so from then
// on no generation can come to name an older object that the one with the new epoch does not.
package maintenance

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tine-search/tine/internal/indexer/ingest"
	"github.com/tine-search/tine/internal/storage/catalog"
	"github.com/tine-search/tine/internal/storage/store"
)

// DefaultRetention is how long a generation stays after it is superseded, for the cursors that pin it.
const DefaultRetention = time.Hour

// A file that is being written changes far more often than this.
const abandonedAfter = time.Hour

// A Summary says what a run did.
type Summary struct {
	// Generation is the store's newest after the run.
	Generation uint64
	Retired    int
	Deleted    int
	BytesFreed int64
}

type collector struct {
	store     store.Store
	retention time.Duration
	summary   Summary
}

// Run collects a store. It is safe beside queries, writers and other runs, and when it is killed.
func Run(ctx context.Context, s store.Store, retention time.Duration) (*Summary, error) {
	if retention < 0 {
		return nil, fmt.Errorf("the time to retain generations is negative: %s", retention)
	}
	c := &collector{store: s, retention: retention}
	latest, err := catalog.LatestWritable(ctx, s)
	if err != nil {
		return nil, err
	}
	garbage, err := c.findGarbage(ctx, latest)
	if err != nil {
		return nil, err
	}
	// A new epoch makes running writers start over, so it is not begun for what may be just their young uploads.
	if slices.ContainsFunc(garbage, func(info store.Info) bool { return time.Since(info.Modified) >= retention }) {
		if latest, err = beginEpoch(ctx, s, latest); err != nil {
			return nil, err
		}
		if garbage, err = c.findGarbage(ctx, latest); err != nil {
			return nil, err
		}
	}
	c.summary.Generation = latest.Number
	err = c.delete(ctx, garbage, func(info store.Info) bool {
		epoch, _ := catalog.EpochOf(info.Name)
		return epoch < latest.Epoch
	})
	if err != nil {
		return nil, err
	}
	return &c.summary, c.tidy(ctx, latest)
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

// findGarbage retires the generations before latest whose time is up, and lists the objects that none of the rest names.
func (c *collector) findGarbage(ctx context.Context, latest *catalog.Generation) ([]store.Info, error) {
	numbers, _, err := catalog.Retained(ctx, c.store)
	if err != nil {
		return nil, err
	}
	named := make(map[string]bool)
	nameAll(named, latest)
	supersededAt := latest.CommittedAt
	for _, number := range slices.Backward(numbers) {
		if number >= latest.Number {
			continue
		}
		if c.retention == 0 || time.Since(supersededAt) >= c.retention {
			if err := catalog.Retire(ctx, c.store, number); err != nil {
				return nil, err
			}
			c.summary.Retired++
			continue
		}
		generation, err := catalog.Load(ctx, c.store, number)
		if _, damaged := errors.AsType[*catalog.DamageError](err); damaged || errors.Is(err, catalog.ErrGone) {
			continue
		}
		if err == nil {
			// A newer format may name objects in fields that this version does not know.
			err = generation.CheckWritable()
		}
		if err != nil {
			return nil, err
		}
		nameAll(named, generation)
		supersededAt = generation.CommittedAt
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
	if id, isHint := strings.CutPrefix(name, ingest.HintsFolder+"/"); isHint {
		_, err := strconv.ParseUint(id, 10, 32)
		return err == nil
	}
	object := strings.TrimPrefix(name, ingest.MarksFolder+"/")
	_, isUpload := catalog.EpochOf(object)
	_, isGeneration := catalog.NumberOf(object)
	return isUpload || isGeneration || store.IsTemp(name)
}

func nameAll(named map[string]bool, generation *catalog.Generation) {
	for _, object := range generation.Objects() {
		named[object.Name] = true
	}
}

// tidy deletes what killed writers, removed repos and repairs have left beside the objects.
func (c *collector) tidy(ctx context.Context, latest *catalog.Generation) error {
	wanted := make(map[string]bool)
	nameAll(wanted, latest)
	for i := range latest.Repos {
		wanted[ingest.HintName(&latest.Repos[i])] = true
	}
	for _, folder := range []string{store.TempFolder, ingest.HintsFolder, ingest.MarksFolder} {
		infos, err := c.listOwn(ctx, folder)
		if err != nil {
			return err
		}
		err = c.delete(ctx, infos, func(info store.Info) bool {
			return !wanted[strings.TrimPrefix(info.Name, ingest.MarksFolder+"/")] && time.Since(info.Modified) > abandonedAfter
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
		if err := errors.Join(ctx.Err(), c.store.Delete(ctx, info.Name)); err != nil {
			return err
		}
		c.summary.Deleted++
		c.summary.BytesFreed += info.Size
	}
	return nil
}
