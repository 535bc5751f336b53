package shard

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"syscall"
	"time"

	"github.com/tine-search/tine/internal/storage/catalog"
	"github.com/tine-search/tine/internal/storage/segment"
	"github.com/tine-search/tine/internal/storage/store"
)

// errCollected is for a superseded slice whose objects gc has deleted.
var errCollected = errors.New("its objects are no longer retained")

// wasCollected reports whether gc may have deleted one of the objects, since the store's newest generation lacks it.
// That it is missing is then no damage.
func (n *Node) wasCollected(ctx context.Context, objects ...store.Object) bool {
	known, _ := n.follower.Latest()
	newest, err := catalog.Refresh(ctx, n.config.Store, known)
	if err != nil {
		return false
	}
	named := newest.ObjectNames()
	return slices.ContainsFunc(objects, func(object store.Object) bool { return !named[object.Name] })
}

// quarantine takes every slice that uses a damaged object out of service until the object is repaired.
// foundIn is the slice that reported the damage, or nil. A report from a slice that was since reopened is ignored.
func (n *Node) quarantine(damage *segment.DamageError, foundIn *openSlice) {
	n.mu.Lock()
	defer n.mu.Unlock()
	var affected []*replica
	current := foundIn == nil
	for _, r := range n.replicas {
		if r.open != nil && r.open.uses(damage.Object) {
			affected = append(affected, r)
			current = current || r.open == foundIn
		}
	}
	if !current {
		return
	}
	if !n.quarantined[damage.Object] {
		n.quarantined[damage.Object] = true
		n.metrics.damage.Inc()
		n.config.Logger.Error("found damage", "object", damage.Object, "cause", damage.Cause)
	}
	for _, r := range affected {
		r.open = nil
		r.reopen <- struct{}{}
	}
	n.notifyChanged()
}

// repair verifies a quarantined object, and has the cache fetch it again if it is corrupt.
func (n *Node) repair(object store.Object) error {
	n.mu.Lock()
	quarantined := n.quarantined[object.Name]
	n.mu.Unlock()
	if !quarantined {
		return nil
	}
	if err := store.Repair(n.ctx, n.config.Files, object); err != nil {
		return err
	}
	n.segments.Invalidate(object.Name)
	n.mu.Lock()
	defer n.mu.Unlock()
	delete(n.quarantined, object.Name)
	return nil
}

// scrub checks the files of every open slice against their hashes. Otherwise damage to a replica that no query reads
// would be found only when the other replica fails.
func (n *Node) scrub() {
	// Sleeping this many times as long as each check took limits the scrub to a tenth of one core and of the disk.
	const sleepRatio = 9
	n.mu.Lock()
	objects := n.objects()
	n.mu.Unlock()
	for _, object := range objects {
		user := n.sliceUsing(object.Name)
		if user == nil {
			continue
		}
		start := time.Now()
		err := store.CheckFile(n.ctx, n.config.Files, object)
		missing := errors.Is(err, fs.ErrNotExist) && !n.wasCollected(n.ctx, object)
		if missing || errors.Is(err, store.ErrMismatch) || errors.Is(err, syscall.EIO) {
			n.quarantine(&segment.DamageError{Object: object.Name, Cause: err}, user)
		}
		if !sleep(n.ctx, sleepRatio*time.Since(start)) {
			return
		}
	}
}

// sliceUsing returns some open slice that uses the object, or nil.
func (n *Node) sliceUsing(object string) *openSlice {
	n.mu.Lock()
	defer n.mu.Unlock()
	for _, r := range n.replicas {
		if r.open != nil && r.open.uses(object) {
			return r.open
		}
	}
	return nil
}
