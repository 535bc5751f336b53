package ingest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/storage/catalog"
	"github.com/tine-search/tine/internal/storage/store"
)

// MarksFolder holds an empty object, under the same name, for each object that Verify has found damaged.
// Reading the whole store is too dear for every run, so a mark is how the next writer learns that it has to repair.
const MarksFolder = "damaged"

func mark(ctx context.Context, s store.Store, object string) error {
	return s.Replace(ctx, MarksFolder+"/"+object, bytes.NewReader(nil), 0)
}

func readMarks(ctx context.Context, s store.Store) (map[string]bool, error) {
	infos, err := s.List(ctx, MarksFolder, "")
	marks := make(map[string]bool)
	for _, info := range infos {
		marks[strings.TrimPrefix(info.Name, MarksFolder+"/")] = true
	}
	return marks, err
}

func withAdvice(damage error) error {
	return fmt.Errorf("%w; 'tine verify' says how to repair the store", damage)
}

// latestRepaired returns the newest generation. If that names marked objects, it first commits one that does without
// them, and lists as lost the repos whose files could not be saved.
func latestRepaired(ctx context.Context, s store.Store, files store.Files, jobs int) (_ *catalog.Generation, repaired bool, err error) {
	c := newCompactor(s, files, Compaction{Jobs: jobs})
	c.onlyDamaged = true
	return c.run(ctx)
}

// LatestRestored returns the newest generation, for a writer to build on. If Verify has marked the generation's own
// object, it first commits anew the last one that is whole.
func LatestRestored(ctx context.Context, s store.Store) (_ *catalog.Generation, restored bool, err error) {
	latest, err := catalog.LatestWritable(ctx, s)
	damage, damaged := errors.AsType[*catalog.DamageError](err)
	if !damaged {
		return latest, false, err
	}
	if marks, marksErr := readMarks(ctx, s); !marks[catalog.ObjectName(damage.Number)] {
		return nil, false, errors.Join(withAdvice(err), marksErr)
	}
	if latest, err = lastWhole(ctx, s); err != nil {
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

// lastWhole returns the newest generation that can be read, or the empty one.
func lastWhole(ctx context.Context, s store.Store) (*catalog.Generation, error) {
	numbers, _, err := catalog.Retained(ctx, s)
	if err != nil {
		return nil, err
	}
	for _, number := range slices.Backward(numbers) {
		generation, err := catalog.Load(ctx, s, number)
		if _, damaged := errors.AsType[*catalog.DamageError](err); !damaged {
			return generation, err
		}
	}
	return new(catalog.Generation), nil
}
