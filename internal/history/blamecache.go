package history

import (
	"bytes"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/klauspost/compress/s2"

	"github.com/tine-search/tine/internal/indexer/source"
)

const maxBlameCacheBytes = 1 << 30

// A blameCache keeps blames on disk, so that they outlive the process. It evicts the least recently used.
type blameCache struct {
	dir      string
	maxBytes int64

	mu sync.Mutex
	// room is what may be written before the directory is measured again.
	room int64
}

// get returns nil for a blame that is missing or damaged. An S2 stream has checksums.
func (c *blameCache) get(key string) *blame {
	path := filepath.Join(c.dir, key)
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	var found blame
	data, err := io.ReadAll(s2.NewReader(file, s2.ReaderAllocBlock(64<<10)))
	if err != nil || decoding.Unmarshal(data, &found) != nil {
		return nil
	}
	_ = os.Chtimes(path, time.Time{}, time.Now()) // If this fails, it is only evicted sooner.
	return &found
}

func (c *blameCache) put(key string, b *blame) error {
	var data bytes.Buffer
	writer := s2.NewWriter(&data, s2.WriterConcurrency(1))
	if err := encoding.NewEncoder(writer).Encode(b); err != nil {
		return err
	}
	if err := writer.Close(); err != nil {
		return err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.room -= int64(data.Len()); c.room < 0 {
		c.room = c.maxBytes - c.evict() - int64(data.Len())
	}
	return source.ReplaceFile(filepath.Join(c.dir, key), data.Bytes())
}

// evict leaves the cache at most three quarters full, and returns its size.
func (c *blameCache) evict() (size int64) {
	entries, _ := os.ReadDir(c.dir) // The first put makes it.
	var files []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			files = append(files, info)
			size += info.Size()
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return a.ModTime().Compare(b.ModTime()) })
	for _, file := range files {
		if size > c.maxBytes/4*3 && os.Remove(filepath.Join(c.dir, file.Name())) == nil {
			size -= file.Size()
		}
	}
	return size
}
