package shard

import (
	"errors"
	"io/fs"
	"syscall"
	"time"

	"github.com/tine-search/tine/internal/storage/segment"
	"github.com/tine-search/tine/internal/storage/store"
)

// condemn takes every slice that stands on a damaged object out of service, until the object is mended.
// The damage was met in the given slice, if any; it is old news when that has been replaced already.
func (n *Node) condemn(damage *segment.DamageError, metIn *openSlice) {
	n.mu.Lock()
	defer n.mu.Unlock()
	var affected []*replica
	current := metIn == nil
	for _, r := range n.replicas {
		if r.open != nil && r.open.uses(damage.Object) {
			affected = append(affected, r)
			current = current || r.open == metIn
		}
	}
	if !current {
		return
	}
	if !n.suspects[damage.Object] {
		n.suspects[damage.Object] = true
		n.metrics.damage.Inc()
		n.config.Logger.Error("found damage", "object", damage.Object, "cause", damage.Cause)
	}
	for _, r := range affected {
		r.open = nil
		r.reopen <- struct{}{}
	}
	n.announce()
}

// mend checks an object that is under suspicion, and has a cache fetch it again if need be.
func (n *Node) mend(object store.Object) error {
	n.mu.Lock()
	suspect := n.suspects[object.Name]
	n.mu.Unlock()
	if !suspect {
		return nil
	}
	if err := store.Repair(n.life, n.config.Files, object); err != nil {
		return err
	}
	n.library.Invalidate(object.Name)
	n.mu.Lock()
	defer n.mu.Unlock()
	delete(n.suspects, object.Name)
	return nil
}

// scrub reads the file of every open slice against its hash. A replica that no query reads would otherwise
// be found damaged only when the other one fails.
func (n *Node) scrub() {
	// Resting this many times as long as the work keeps to a tenth of one core and of the disk.
	const rest = 9
	n.mu.Lock()
	objects := n.objects()
	n.mu.Unlock()
	for _, object := range objects {
		user := n.userOf(object.Name)
		if user == nil {
			continue
		}
		start := time.Now()
		err := store.CheckFile(n.life, n.config.Files, object)
		if errors.Is(err, store.ErrMismatch) || errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.EIO) {
			n.condemn(&segment.DamageError{Object: object.Name, Cause: err}, user)
		}
		if !pause(n.life, rest*time.Since(start)) {
			return
		}
	}
}

func (n *Node) userOf(object string) *openSlice {
	n.mu.Lock()
	defer n.mu.Unlock()
	for _, r := range n.replicas {
		if r.open != nil && r.open.uses(object) {
			return r.open
		}
	}
	return nil
}
