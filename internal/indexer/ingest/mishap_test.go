package ingest_test

import (
	"context"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tine-search/tine/internal/indexer/ingest"
	"github.com/tine-search/tine/internal/indexer/maintenance"
	"github.com/tine-search/tine/internal/storage/catalog"
	"github.com/tine-search/tine/internal/storage/store"
)

func TestGCDeletesOnlyWhatTineWrote(t *testing.T) {
	upload := "objects/0/" + strings.ToLower(rand.Text()) + ".segment"
	stays := map[string]bool{
		"tmp/notes.txt": true, "tmp/build/main.o": true, "hints/README": true, "damaged/photo.jpg": true,
		"objects/00/" + strings.Repeat("3f", 19): true, "objects/0/model.obj": true,

		upload: false, "tmp/" + rand.Text(): false, "hints/7": false,
		"damaged/" + upload: false, "damaged/" + catalog.ObjectName(1): false,
	}
	f, want := aged(t)
	longAgo := time.Now().Add(-48 * time.Hour)
	for name := range stays {
		err := f.Create(t.Context(), name, strings.NewReader("text"), 4)
		if err := errors.Join(err, os.Chtimes(filepath.Join(f.dir, name), longAgo, longAgo)); err != nil {
			t.Fatal(err)
		}
	}
	first := must(maintenance.Run(t.Context(), f, 0))
	for name, wanted := range stays {
		if _, err := os.Stat(filepath.Join(f.dir, name)); errors.Is(err, fs.ErrNotExist) == wanted {
			t.Errorf("%s should stay: %t, but looking for it gives %v", name, wanted, err)
		}
	}
	if again := must(maintenance.Run(t.Context(), f, 0)); again.Generation != first.Generation {
		t.Error("other people's files made gc begin an epoch")
	}
	f.expect(want)
}

// fullAtSync is a store whose disk proves full only once a generation has its name.
type fullAtSync struct{ store.Store }

func (s fullAtSync) Create(ctx context.Context, name string, content io.ReadSeeker, size int64) error {
	err := s.Store.Create(ctx, name, content, size)
	if err == nil && strings.HasPrefix(name, catalog.Folder) {
		return syscall.ENOSPC
	}
	return err
}

func TestACommitThatLandsOnAFullDiskKeepsItsObjects(t *testing.T) {
	f := newFixture(t)
	want := repos{"up": fork("up")}
	if _, err := ingest.Run(t.Context(), fullAtSync{f}, f.files, changeOf(want)); !errors.Is(err, syscall.ENOSPC) {
		t.Fatalf("got %v", err)
	}
	if report := must(ingest.Verify(t.Context(), f, f.files, false)); !report.Whole() {
		t.Fatalf("got %+v", report)
	}
	f.expect(want)
}

func TestAWriterStartsOverWhenTheGenerationItBuiltOnIsLost(t *testing.T) {
	f := newFixture(t)
	f.index(repos{"up": fork("up")})
	must(catalog.Upload(t.Context(), f, 0, "table", []byte("left by a writer that was killed")))
	collected := must(maintenance.Run(t.Context(), f, 0))
	want := repos{"other": {"file0.c": "int other;\n"}, "mine": fork("mine")}
	f.beforeCommit(func() {
		rival := f.rival()
		rival.flip(catalog.ObjectName(collected.Generation), func(size int) int { return size / 2 })
		must(ingest.Verify(t.Context(), rival, f.files, false))
		rival.index(repos{"other": want["other"]})
	})
	f.index(repos{"mine": want["mine"]})
	f.expect(want)
}
