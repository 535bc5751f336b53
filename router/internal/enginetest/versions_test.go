package enginetest

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tine-search/tine/internal/indexer/ingest"
	"github.com/tine-search/tine/internal/indexer/maintenance"
	"github.com/tine-search/tine/internal/indexer/reposync"
	"github.com/tine-search/tine/internal/indexer/source"
	"github.com/tine-search/tine/internal/indexer/source/sourcetest"
	"github.com/tine-search/tine/internal/storage/catalog"
	"github.com/tine-search/tine/internal/storage/format"
	"github.com/tine-search/tine/internal/storage/store"
)

// newerWriter is the header of a generation that this version may read, but not build on.
var newerWriter = format.Header{Format: catalog.Format + 1, MinReader: catalog.Format, MinWriter: catalog.Format + 1}

// commitAsNewerVersion commits a copy of the latest generation, with a header and a field that this version lacks.
func (r *rig) commitAsNewerVersion(header format.Header) *rig {
	latest, err := catalog.Latest(r.t.Context(), r.store)
	check(r.t, err)
	stored, err := store.ReadAll(r.t.Context(), r.store, catalog.ObjectName(latest.Number))
	check(r.t, err)
	var envelope struct{ Generation map[string]json.RawMessage }
	check(r.t, json.Unmarshal(stored, &envelope))
	next := latest.Next()
	envelope.Generation["number"] = fmt.Append(nil, next.Number)
	envelope.Generation["not_yet_invented"] = []byte(`"must not be dropped"`)
	body, err := json.Marshal(envelope.Generation)
	check(r.t, err)
	data, err := json.Marshal(struct {
		format.Header
		CRC32C     uint32          `json:"crc32c"`
		Generation json.RawMessage `json:"generation"`
	}{header, crc32.Checksum(body, crc32.MakeTable(crc32.Castagnoli)), body})
	check(r.t, err)
	check(r.t, r.store.Create(r.t.Context(), catalog.ObjectName(next.Number), bytes.NewReader(data), int64(len(data))))
	r.at.MinGeneration = next.Number
	return r
}

// checksums returns the SHA-256 of every file in the store.
func (r *rig) checksums() map[string][sha256.Size]byte {
	sums := map[string][sha256.Size]byte{}
	check(r.t, filepath.WalkDir(r.store.String(), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(path)
		sums[path] = sha256.Sum256(data)
		return err
	}))
	return sums
}

// expectRefusal runs a writer, which must fail by name without a single write to the store.
func (r *rig) expectRefusal(write func(store.Store) error) {
	r.t.Helper()
	before := r.checksums()
	spy := &writeSpy{Store: r.store}
	err := write(spy)
	want := fmt.Sprintf("needs a writer of version %d", catalog.Format+1)
	if !errors.Is(err, format.ErrTooNew) || !strings.Contains(err.Error(), want) {
		r.t.Errorf("got %v, want an error that says %q", err, want)
	}
	if writes := spy.writes.Load(); writes > 0 || !maps.Equal(before, r.checksums()) {
		r.t.Errorf("the store was changed, in %d writes", writes)
	}
}

// newStoreWithGarbage returns a store in which compaction and gc both have work to do.
func newStoreWithGarbage(t *testing.T) *rig {
	r := newRig(t, layout{slices: 2})
	return r.put(repos{"r": {"a.c": "int old;\n"}}).put(repos{"r": {"a.c": "int needle;\n"}})
}

func TestWritersRefuseAGenerationThatNeedsANewerOne(t *testing.T) {
	r := newStoreWithGarbage(t).commitAsNewerVersion(newerWriter)
	ctx := t.Context()
	tree := sourcetest.Write(t, t.TempDir(), map[string]string{"b.c": "int b;\n"})
	config := filepath.Join(t.TempDir(), "tine.yaml")
	check(t, os.WriteFile(config, fmt.Appendf(nil, "repos:\n  - name: synced\n    path: %s\n", tree), 0o600))

	for name, write := range map[string]func(store.Store) error{
		"index": func(s store.Store) error {
			tree := source.Memory("new", map[string]string{"b.c": "int b;\n"})
			_, err := ingest.Run(ctx, s, r.files, ingest.Change{Put: []*source.Tree{tree}})
			return err
		},
		"remove": func(s store.Store) error {
			_, err := ingest.Run(ctx, s, r.files, ingest.Change{Remove: []string{"r"}})
			return err
		},
		"compact": func(s store.Store) error {
			_, err := maintenance.Compact(ctx, s, r.files, maintenance.CompactOptions{})
			return err
		},
		"gc": func(s store.Store) error {
			_, err := maintenance.GC(ctx, s, 0)
			return err
		},
		"sync": func(s store.Store) error {
			options := reposync.Options{ConfigFile: config, Store: s, Files: r.files, CacheDir: t.TempDir()}
			syncer, err := reposync.New(options)
			if err == nil {
				_, err = syncer.Once(ctx)
			}
			return err
		},
	} {
		t.Run(name, func(t *testing.T) {
			inner := *r
			inner.t = t
			inner.expectRefusal(write)
		})
	}
}

func TestReadersServeAGenerationThatNeedsANewerWriter(t *testing.T) {
	r := newStoreWithGarbage(t).commitAsNewerVersion(newerWriter).serve()
	r.expect("needle", "a.c:1:int «needle»;")
	if report, err := maintenance.Verify(t.Context(), r.store, r.files, true); err != nil || !report.OK() {
		t.Errorf("got %+v, %v", report, err)
	}
}

func TestVerifyMarksNothingInAStoreThatNeedsANewerWriter(t *testing.T) {
	r := newStoreWithGarbage(t).commitAsNewerVersion(newerWriter)
	latest, err := catalog.Latest(t.Context(), r.store)
	check(t, err)
	check(t, r.store.Delete(t.Context(), latest.Objects()[0].Name))
	r.expectRefusal(func(s store.Store) error {
		report, err := maintenance.Verify(t.Context(), s, r.files, false)
		if report == nil || len(report.Damaged) != 1 {
			t.Errorf("the damage is not reported: %+v", report)
		}
		return err
	})
}

func TestAWriterThatLosesToANewerVersionDoesNotBuildOnIt(t *testing.T) {
	r := newStoreWithGarbage(t)
	tree := source.Memory("new", map[string]string{"b.c": "int b;\n"})
	list := tree.Files
	var before map[string][sha256.Size]byte
	tree.Files = func() ([]source.File, error) {
		before = r.commitAsNewerVersion(newerWriter).checksums()
		return list()
	}
	_, err := ingest.Run(t.Context(), r.store, r.files, ingest.Change{Put: []*source.Tree{tree}})
	if !errors.Is(err, format.ErrTooNew) || !maps.Equal(before, r.checksums()) {
		t.Errorf("got %v, or the loser's uploads were left behind", err)
	}
}

func TestANewerFormatThatAdmitsThisWriterIsBuiltOn(t *testing.T) {
	header := format.Header{Format: catalog.Format + 1, MinReader: catalog.Format, MinWriter: catalog.Format}
	r := newStoreWithGarbage(t).commitAsNewerVersion(header).put(repos{"new": {"b.c": "int needle;\n"}}).serve()
	r.expect("needle", "a.c:1:int «needle»; | b.c:1:int «needle»;")
}

func TestAGenerationThatNeedsANewerReaderIsRefusedByName(t *testing.T) {
	r := newStoreWithGarbage(t).commitAsNewerVersion(format.Header{Format: catalog.Format + 1})
	_, err := catalog.Latest(t.Context(), r.store)
	want := fmt.Sprintf("needs a reader of version %d", catalog.Format+1)
	if !errors.Is(err, format.ErrTooNew) || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want an error that says %q", err, want)
	}
}

// A writeSpy counts the writes to a store, even those that are undone later.
type writeSpy struct {
	store.Store
	writes atomic.Int64
}

func (s *writeSpy) Create(ctx context.Context, name string, content io.ReadSeeker, size int64) error {
	s.writes.Add(1)
	return s.Store.Create(ctx, name, content, size)
}

func (s *writeSpy) Replace(ctx context.Context, name string, content io.ReadSeeker, size int64) error {
	s.writes.Add(1)
	return s.Store.Replace(ctx, name, content, size)
}

func (s *writeSpy) Delete(ctx context.Context, name string) error {
	s.writes.Add(1)
	return s.Store.Delete(ctx, name)
}
