package maintenance_test

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tine-search/tine/internal/indexer/indexertest"
	"github.com/tine-search/tine/internal/indexer/ingest"
	"github.com/tine-search/tine/internal/indexer/maintenance"
	"github.com/tine-search/tine/internal/storage/catalog"
)

func TestGCDeletesOnlyWhatTineWrote(t *testing.T) {
	upload := "objects/0/" + strings.ToLower(rand.Text()) + ".segment"
	stays := map[string]bool{
		"tmp/notes.txt": true, "tmp/build/main.o": true, "hints/README": true, "damaged/photo.jpg": true,
		"objects/00/" + strings.Repeat("3f", 19): true, "objects/0/model.obj": true,

		upload: false, "tmp/" + rand.Text(): false, "hints/7": false,
		"damaged/" + upload: false, "damaged/" + catalog.ObjectName(1): false,
	}
	f, want := newAgedStore(t)
	longAgo := time.Now().Add(-48 * time.Hour)
	for name := range stays {
		err := f.Create(t.Context(), name, strings.NewReader("text"), 4)
		if err := errors.Join(err, os.Chtimes(filepath.Join(f.Dir, name), longAgo, longAgo)); err != nil {
			t.Fatal(err)
		}
	}
	first := must(maintenance.GC(t.Context(), f, 0))
	for name, wanted := range stays {
		if _, err := os.Stat(filepath.Join(f.Dir, name)); errors.Is(err, fs.ErrNotExist) == wanted {
			t.Errorf("%s should stay: %t, but looking for it gives %v", name, wanted, err)
		}
	}
	if again := must(maintenance.GC(t.Context(), f, 0)); again.Generation != first.Generation {
		t.Error("other people's files made gc begin an epoch")
	}
	f.Expect(want)
}

// A process that is killed does nothing more, not even clean up.
func TestEveryRetainedGenerationOpensAfterAKillAtAnyStep(t *testing.T) {
	killed := errors.New("killed")
	for name, work := range map[string]func(f *fixture) error{
		"index": func(f *fixture) error {
			_, err := ingest.Run(f.T.Context(), f, f.Files, indexertest.ChangeOf(repos{"up": indexertest.Fork("newer")}))
			return err
		},
		"compact": func(f *fixture) error {
			_, err := maintenance.Compact(f.T.Context(), f, f.Files, maintenance.CompactOptions{})
			return err
		},
		"gc": func(f *fixture) error {
			f.Rival().Compact(0)
			_, err := maintenance.GC(f.T.Context(), f, 0)
			return err
		},
	} {
		t.Run(name, func(t *testing.T) {
			f, want := newAgedStore(t)
			err := killed
			for steps := 0; err != nil; steps++ {
				f.Expect(want)
				left := steps
				f.Before = func(string) error {
					left--
					if left < 0 {
						return killed
					}
					return nil
				}
				if err = work(f); err != nil && !errors.Is(err, killed) {
					t.Fatal(err)
				}
				if report := must(maintenance.Verify(t.Context(), f, f.Files, true)); !report.OK() {
					t.Fatalf("killed after %d steps: %+v", steps, report)
				}
			}
		})
	}
}
