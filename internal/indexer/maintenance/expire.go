package maintenance

import (
	"context"
	"errors"
	"math"
	"time"

	"github.com/tine-search/tine/internal/storage/catalog"
	"github.com/tine-search/tine/internal/storage/store"
)

// Unless the operator names a time, superseded generations are retained for DefaultRetention only as long as they
// take at most a retainedShare-th of the newest one's size, or minRetainedBytes. Beyond that the oldest go first, but
// none before minRetention, or in a burst of commits before burstRetention and burstCommits later ones.
const (
	retainedShare    = 10
	minRetainedBytes = 256 << 10
	minRetention     = time.Minute
	burstRetention   = time.Second
	burstCommits     = 4
)

// A superseded generation is what the decision to retire it depends on.
type superseded struct {
	// commits counts the generations after it.
	commits uint64
	// costly says that it and the later superseded ones take more than their share of the store.
	costly bool
}

// retention returns how long the generation stays after it was superseded. fixed is the operator's time, or nil.
func (g superseded) retention(fixed *time.Duration) time.Duration {
	switch {
	case g.commits == 1 && !g.costly:
		// It is what a repair goes back to if the newest is damaged.
		return math.MaxInt64
	case fixed != nil:
		return *fixed
	case !g.costly:
		return DefaultRetention
	case g.commits > burstCommits:
		return burstRetention
	}
	return minRetention
}

// An expiry is the generations to retire, and the objects that only they name.
type expiry struct {
	numbers []uint64
	objects map[string]int64
	// early counts the generations that go before DefaultRetention.
	early int
	// oldest is the first generation that stays, and retainedBytes is what the superseded ones that stay take.
	oldest        *catalog.Generation
	retainedBytes int64
	costly        bool
	// left is the time that oldest still has, or zero if it is the newest.
	left time.Duration
}

// findExpired reads generations from the oldest on, up to the first that stays.
//
// Their objects can be deleted without a new epoch, which would make running writers start over. A writer commits only
// its own new uploads and what its base names. So an object that one generation names and the next does not, no later
// one names.
func findExpired(
	ctx context.Context, s store.Store, listing *catalog.Listing, latest *catalog.Generation, fixed *time.Duration,
) (*expiry, error) {
	var catalogBytes int64
	for _, entry := range listing.Retained {
		catalogBytes += entry.Size
	}
	budget := max(storedBytes(latest)/retainedShare, minRetainedBytes)
	e := &expiry{objects: make(map[string]int64)}
	for _, entry := range listing.Retained {
		if entry.Number > latest.Number {
			break
		}
		g, err := loadForCollection(ctx, s, entry.Number, e.oldest, latest)
		if err != nil {
			return nil, err
		}
		catalogBytes -= entry.Size
		if g == nil {
			continue
		}
		if e.oldest != nil {
			age := max(time.Since(g.CommittedAt), 0)
			if left := (superseded{latest.Number - e.oldest.Number, e.costly}).retention(fixed) - age; left > 0 {
				e.left = left
				break
			}
			e.add(e.oldest, fixed == nil && age < DefaultRetention)
		}
		e.oldest = g
		e.retainedBytes = latest.DroppedBytes - g.DroppedBytes + catalogBytes
		e.costly = e.retainedBytes > budget
	}
	if e.oldest == nil {
		e.oldest = latest
	}
	for _, entry := range listing.Retained {
		if entry.Number < e.oldest.Number {
			e.numbers = append(e.numbers, entry.Number)
		}
	}
	for _, object := range append(e.oldest.Objects(), latest.Objects()...) {
		delete(e.objects, object.Name)
	}
	return e, nil
}

func (e *expiry) add(g *catalog.Generation, early bool) {
	for _, object := range g.Objects() {
		e.objects[object.Name] = object.Size
	}
	if early {
		e.early++
	}
}

// loadForCollection returns nil for a generation that is damaged or retired. near is one that may share its layers.
func loadForCollection(
	ctx context.Context, s store.Store, number uint64, near, latest *catalog.Generation,
) (*catalog.Generation, error) {
	if number == latest.Number {
		return latest, nil
	}
	if near == nil {
		near = latest
	}
	generation, err := catalog.LoadNear(ctx, s, number, near)
	if _, damaged := errors.AsType[*catalog.DamageError](err); damaged || errors.Is(err, catalog.ErrGone) {
		return nil, nil //nolint:nilnil // It names nothing that could be kept for it.
	}
	if err != nil {
		return nil, err
	}
	// A newer format may name objects in fields that this version does not know.
	return generation, generation.CheckWritable()
}

// apply retires before it deletes, so that every retained generation is whole at any moment.
func (e *expiry) apply(ctx context.Context, c *collector) error {
	for _, number := range e.numbers {
		if err := c.retire(ctx, number); err != nil {
			return err
		}
	}
	for name, size := range e.objects {
		if err := c.deleteObject(ctx, name, size); err != nil {
			return err
		}
	}
	return nil
}
