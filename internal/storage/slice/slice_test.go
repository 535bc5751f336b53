package slice_test

import (
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/tine-search/tine/internal/indexer/ingest"
	"github.com/tine-search/tine/internal/indexer/source"
	"github.com/tine-search/tine/internal/storage/catalog"
	"github.com/tine-search/tine/internal/storage/segment"
	"github.com/tine-search/tine/internal/storage/slice"
	"github.com/tine-search/tine/internal/storage/store"
)

// open returns a slice with one file, and the path of its segment.
func open(t *testing.T, text string) (opened *slice.Slice, path string) {
	t.Helper()
	check := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	s, err := store.Open(t.TempDir())
	check(err)
	files, _ := store.InPlace(s)
	tree := source.Memory("r", map[string]string{"f": text})
	_, err = ingest.Run(t.Context(), s, files, ingest.Change{Put: []*source.Tree{tree}, Slices: 1, ChunkSize: 700})
	check(err)
	generation, err := catalog.Latest(t.Context(), s)
	check(err)
	opened, err = slice.NewSegmentCache(files).Open(t.Context(), generation.Slices[0])
	check(err)
	t.Cleanup(opened.Close)
	path, err = files.Path(t.Context(), generation.Slices[0].Segments[0].Content)
	check(err)
	return opened, path
}

func TestAFileTruncatedWhileMappedIsDamage(t *testing.T) {
	opened, path := open(t, "some text\n")
	if err := os.Truncate(path, 0); err != nil {
		t.Fatal(err)
	}
	err := opened.Guard(func() error {
		_, err := opened.AppendChunk(nil, 0)
		return err
	})
	if damage, ok := errors.AsType[*segment.DamageError](err); !ok || !strings.HasSuffix(path, damage.Object) {
		t.Errorf("got %v", err)
	}
}
