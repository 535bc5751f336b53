package maintenance

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"path"
	"strings"

	"github.com/tine-search/tine/internal/indexer/writer"
	"github.com/tine-search/tine/internal/storage/catalog"
	"github.com/tine-search/tine/internal/storage/segment"
	"github.com/tine-search/tine/internal/storage/store"
	"github.com/tine-search/tine/internal/storage/table"
)

// marksFolder holds an empty object, under the same name, for each object that Verify has found damaged.
// Reading the whole store is too slow for every run, so a mark is how the next writer learns that it has to repair.
const marksFolder = "damaged"

func mark(ctx context.Context, s store.Store, object string) error {
	return s.Replace(ctx, marksFolder+"/"+object, bytes.NewReader(nil), 0)
}

func readMarks(ctx context.Context, s store.Store) (map[string]bool, error) {
	infos, err := s.List(ctx, marksFolder, "")
	marks := make(map[string]bool)
	for _, info := range infos {
		marks[strings.TrimPrefix(info.Name, marksFolder+"/")] = true
	}
	return marks, err
}

// Repair returns the newest generation, for a writer to build on. If that names marked objects, it first commits one
// that does without them, and that lists as lost the repos whose files could not be saved.
func Repair(
	ctx context.Context, s store.Store, files store.Files, jobs int,
) (_ *catalog.Generation, repaired bool, err error) {
	c := newCompactor(s, files, CompactOptions{Jobs: jobs})
	c.chosen = map[int]uint64{}
	return c.run(ctx)
}

// RestoreCatalog returns the newest generation, for a writer to build on. If Verify has marked the generation's own
// object, it first commits the last readable generation again, under a new number.
func RestoreCatalog(ctx context.Context, s store.Store) (_ *catalog.Generation, restored bool, err error) {
	latest, err := catalog.LatestWritable(ctx, s)
	damage, damaged := errors.AsType[*catalog.DamageError](err)
	if !damaged {
		return latest, false, err
	}
	if marks, marksErr := readMarks(ctx, s); !marks[catalog.ObjectName(damage.Number)] {
		return nil, false, errors.Join(writer.WithRepairHint(err), marksErr)
	}
	if latest, err = catalog.LastReadable(ctx, s); err != nil {
		return nil, false, err
	}
	if latest.NextRepoID, err = firstUnusedID(ctx, s, latest); err != nil {
		return nil, false, err
	}
	// A running writer may have built on a lost generation, and only an epoch that it has not seen makes it start over.
	// No generation's epoch is above its number.
	latest.Number = damage.Number + 1
	latest.Epoch = damage.Number + 1
	if err := catalog.Commit(ctx, s, latest); err != nil && !errors.Is(err, catalog.ErrConflict) {
		return nil, false, err
	}
	latest, err = catalog.LatestWritable(ctx, s)
	return latest, true, err
}

// idsWithoutFiles is how many repos without any file the lost generations are assumed to have added at most.
const idsWithoutFiles = 1000

// firstUnusedID returns a repo id above all that were assigned, even in lost generations. Those left their tables,
// since gc does not run on a damaged catalog.
func firstUnusedID(ctx context.Context, s store.Store, restored *catalog.Generation) (uint32, error) {
	infos, err := s.List(ctx, catalog.ObjectsFolder, "")
	if err != nil {
		return 0, err
	}
	unused := restored.NextRepoID
	known := restored.ObjectNames()
	for _, info := range infos {
		if known[info.Name] || !isOwn(info.Name) || path.Ext(info.Name) != ".table" {
			continue
		}
		object, err := store.ReadAll(ctx, s, info.Name)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return 0, err
		}
		// A table that is damaged too says nothing.
		if delta, err := segment.UnframeTable(info.Name, object); err == nil {
			unused = max(unused, table.IDLimit(delta))
		}
	}
	return unused + idsWithoutFiles, nil
}
