package store

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"
)

const (
	// stallTimeout ends a download that has stopped moving.
	stallTimeout = 30 * time.Second
	// partPrefix starts the name of a download under way.
	partPrefix = "part-"
)

// A Cache is Files that keeps verified copies of a store's objects in a directory, named by their hashes.
// Processes may share the directory.
type Cache struct {
	store Store
	dir   string

	mu sync.Mutex
	// inFlight has, for each hash that a caller is fetching, a channel that closes when it stops.
	inFlight map[string]chan struct{}
}

// NewCache uses the files that are in the directory already, and creates it with the first download.
func NewCache(s Store, dir string) *Cache {
	return &Cache{store: s, dir: dir, inFlight: map[string]chan struct{}{}}
}

// LocalFiles returns a directory store's own files, and for any other store a cache under cacheDir,
// or under the user's cache directory if that is empty.
func LocalFiles(s Store, cacheDir string) (Files, error) {
	if files, ok := InPlace(s); ok {
		return files, nil
	}
	if cacheDir == "" {
		user, err := os.UserCacheDir()
		if err != nil {
			return nil, fmt.Errorf("finding a place for copies of %s: %w", s, err)
		}
		cacheDir = filepath.Join(user, "tine")
	}
	// Each store has its own directory, so that Keep for one store leaves the others' files alone.
	id := sha256.Sum256([]byte(s.String()))
	return NewCache(s, filepath.Join(cacheDir, "stores", hex.EncodeToString(id[:8]))), nil
}

// Path implements Files. A file that is there already is checked only for its length:
// its blocks have checksums of their own, and Repair reads it whole.
func (c *Cache) Path(ctx context.Context, object Object) (string, error) {
	path, err := c.pathOf(object)
	if err != nil {
		return "", err
	}
	if err := c.fetch(ctx, object, path); err != nil {
		return "", fmt.Errorf("fetching %s: %w", object.Name, err)
	}
	return path, nil
}

// fetch serializes the callers for one hash. They share a download that succeeds, but unlike with singleflight,
// one caller's failure or cancellation does not affect the others.
func (c *Cache) fetch(ctx context.Context, object Object, path string) error {
	mine := make(chan struct{})
	for other := c.claim(object.SHA256, mine); other != nil; other = c.claim(object.SHA256, mine) {
		select {
		case <-other:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	defer func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		delete(c.inFlight, object.SHA256)
		close(mine)
	}()
	if info, err := os.Stat(path); err == nil && info.Size() == object.Size {
		return nil
	}
	return c.download(ctx, object, path)
}

// claim locks a hash, or returns the channel of the caller that holds it.
func (c *Cache) claim(hash string, mine chan struct{}) (other <-chan struct{}) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if other = c.inFlight[hash]; other == nil {
		c.inFlight[hash] = mine
	}
	return other
}

func (c *Cache) pathOf(object Object) (string, error) {
	if !isHash(object.SHA256) {
		return "", fmt.Errorf("object %s has no valid SHA-256 in the catalog", object.Name)
	}
	return filepath.Join(c.dir, object.SHA256), nil
}

func (c *Cache) download(ctx context.Context, object Object, path string) error {
	if err := os.MkdirAll(c.dir, 0o700); err != nil {
		return err
	}
	part, err := os.CreateTemp(c.dir, partPrefix)
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(part.Name()) }()
	if err = c.copy(ctx, object, part); err == nil {
		err = part.Sync()
	}
	if err := errors.Join(err, part.Close()); err != nil {
		// The temporary name would make one cause look new at each try.
		if pathErr, ok := errors.AsType[*fs.PathError](err); ok && pathErr.Path == part.Name() {
			return fmt.Errorf("writing to %s: %w", c.dir, pathErr.Err)
		}
		return err
	}
	return os.Rename(part.Name(), path)
}

func (c *Cache) copy(ctx context.Context, object Object, to io.Writer) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stall := time.AfterFunc(stallTimeout, func() { cancel(fmt.Errorf("%s sent nothing for %v", c.store, stallTimeout)) })
	defer stall.Stop()
	body, err := c.store.Open(ctx, object.Name)
	if err != nil {
		return err
	}
	defer body.Close()
	return object.Check(io.TeeReader(body, io.MultiWriter(to, progress{ctx, stall})))
}

// progress resets the stall timer, and stops a copy that is cancelled.
type progress struct {
	ctx   context.Context
	stall *time.Timer
}

func (p progress) Write(data []byte) (int, error) {
	p.stall.Reset(stallTimeout)
	return len(data), context.Cause(p.ctx)
}

// Keep deletes the copies of all other objects, and downloads that a killed process left.
// A process that has one of them mapped can go on reading it.
func (c *Cache) Keep(objects []Object) error {
	kept := make(map[string]bool, len(objects))
	for _, object := range objects {
		kept[object.SHA256] = true
	}
	entries, err := os.ReadDir(c.dir)
	for _, entry := range entries {
		if isHash(entry.Name()) && !kept[entry.Name()] || isAbandoned(entry) {
			err = errors.Join(err, os.RemoveAll(filepath.Join(c.dir, entry.Name())))
		}
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

func isHash(name string) bool {
	hash, err := hex.DecodeString(name)
	return err == nil && len(hash) == sha256.Size
}

func isAbandoned(entry fs.DirEntry) bool {
	if !strings.HasPrefix(entry.Name(), partPrefix) {
		return false
	}
	info, err := entry.Info()
	return err == nil && time.Since(info.ModTime()) > 2*stallTimeout
}
