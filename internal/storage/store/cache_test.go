package store_test

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tine-search/tine/internal/storage/store"
)

func objectOf(name, content string) store.Object {
	sum := sha256.Sum256([]byte(content))
	return store.Object{Name: name, Size: int64(len(content)), SHA256: hex.EncodeToString(sum[:])}
}

func wantFile(t *testing.T, files store.Files, object store.Object, want string) string {
	t.Helper()
	path, err := files.Path(t.Context(), object)
	if err != nil {
		t.Fatal(err)
	}
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Fatalf("the file holds %q (%v), want %q", got, err, want)
	}
	return path
}

func write(t *testing.T, path, content string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

func namesIn(t *testing.T, dir string) (names []string) {
	t.Helper()
	entries, err := os.ReadDir(dir)
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

func TestCacheIsReusedWithoutTheStore(t *testing.T) {
	s := open(t, t.TempDir())
	dir := t.TempDir()
	object := objectOf("a/b", "content")
	mustCreate(t, s, "a/b", "content")
	wantFile(t, store.NewCache(s, dir), object, "content")
	wantFile(t, store.NewCache(open(t, t.TempDir()), dir), object, "content")
}

func TestCacheRefusesWrongBytes(t *testing.T) {
	for _, stored := range []string{"contenT", "cont", "content and more"} {
		s := open(t, t.TempDir())
		dir := t.TempDir()
		mustCreate(t, s, "a/b", stored)
		_, err := store.NewCache(s, dir).Path(t.Context(), objectOf("a/b", "content"))
		if !errors.Is(err, store.ErrMismatch) {
			t.Errorf("%q: got %v", stored, err)
		}
		if left := namesIn(t, dir); len(left) > 0 {
			t.Errorf("%q: the cache kept %q", stored, left)
		}
	}
}

func TestRepair(t *testing.T) {
	s := open(t, t.TempDir())
	object := objectOf("a/b", "content")
	mustCreate(t, s, "a/b", "content")
	cache := store.NewCache(s, t.TempDir())
	for _, damaged := range []string{"cont", "contenT"} {
		write(t, wantFile(t, cache, object, "content"), damaged)
		if err := store.Repair(t.Context(), cache, object); err != nil {
			t.Fatal(err)
		}
		wantFile(t, cache, object, "content")
	}

	own, _ := store.InPlace(s)
	write(t, wantFile(t, own, object, "content"), "contenT")
	if err := store.Repair(t.Context(), own, object); !errors.Is(err, store.ErrMismatch) {
		t.Errorf("repairing the store's own file: %v", err)
	}
}

func TestKeepDeletesOnlyTheCachesOwnFiles(t *testing.T) {
	s := open(t, t.TempDir())
	dir := t.TempDir()
	cache := store.NewCache(s, dir)
	for _, name := range []string{"kept", "dropped"} {
		mustCreate(t, s, name, name)
		wantFile(t, cache, objectOf(name, name), name)
	}
	for _, name := range []string{"notes.txt", "part-running", "part-abandoned"} {
		write(t, filepath.Join(dir, name), "")
	}
	kept := objectOf("kept", "kept")
	long := time.Now().Add(-time.Hour)
	err := errors.Join(os.Chtimes(filepath.Join(dir, "part-abandoned"), long, long), cache.Keep([]store.Object{kept}))
	if err != nil {
		t.Fatal(err)
	}
	if got, want := namesIn(t, dir), []string{kept.SHA256, "notes.txt", "part-running"}; !slices.Equal(got, want) {
		t.Errorf("left %q, want %q", got, want)
	}
}

// stalled is a store whose first read hangs until its caller gives up.
type stalled struct {
	store.Store
	opens atomic.Int64
}

func (s *stalled) Open(ctx context.Context, name string) (io.ReadCloser, error) {
	if s.opens.Add(1) == 1 {
		<-ctx.Done()
		return nil, ctx.Err()
	}
	return s.Store.Open(ctx, name)
}

func TestCallersOfOneDownloadAreCancelledSeparately(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := &stalled{Store: open(t, t.TempDir())}
		object := objectOf("a/b", "content")
		mustCreate(t, s, "a/b", "content")
		cache := store.NewCache(s, t.TempDir())
		var callers sync.WaitGroup
		// The first has the download, the second gives up on it, and the others outlast it.
		for _, timeout := range []time.Duration{2 * time.Second, time.Second, time.Hour, time.Hour} {
			callers.Go(func() {
				ctx, cancel := context.WithTimeout(t.Context(), timeout)
				defer cancel()
				start := time.Now()
				_, err := cache.Path(ctx, object)
				if took := time.Since(start); (err == nil) != (timeout == time.Hour) || took > timeout {
					t.Errorf("a caller with %v to spare got %v after %v", timeout, err, took)
				}
			})
			synctest.Wait()
		}
		callers.Wait()
		wantFile(t, cache, object, "content")
		if opens := s.opens.Load(); opens != 2 {
			t.Errorf("the store was read %d times", opens)
		}
	})
}
