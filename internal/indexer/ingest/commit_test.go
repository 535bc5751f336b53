package ingest_test

import (
	"context"
	"io"
	"io/fs"
	"maps"
	"strings"
	"testing"

	"github.com/tine-search/tine/internal/indexer/ingest"
	"github.com/tine-search/tine/internal/indexer/maintenance"
	"github.com/tine-search/tine/internal/storage/catalog"
	"github.com/tine-search/tine/internal/storage/store"
)

// lostReply is a store whose next commit lands unheard, so that it is sent again and finds its name taken.
type lostReply struct {
	store.Store
	meanwhile func()
}

func (s *lostReply) Create(ctx context.Context, name string, content io.ReadSeeker, size int64) error {
	err := s.Store.Create(ctx, name, content, size)
	if err != nil || s.meanwhile == nil || !strings.HasPrefix(name, catalog.Folder) {
		return err
	}
	s.meanwhile()
	s.meanwhile = nil
	return fs.ErrExist
}

func TestACommitWhoseReplyIsLostKeepsItsObjects(t *testing.T) {
	for name, rivals := range map[string]repos{
		"nothing else happens":       nil,
		"superseded and retired":     {"other": {"other.c": "int other;\n"}},
		"its very repo is rewritten": {"mine": {"other.c": "int other;\n"}},
	} {
		for writer, write := range map[string]func(*fixture, store.Store, repos) error{
			"index": func(f *fixture, s store.Store, want repos) error {
				want["mine"] = fork("mine")
				_, err := ingest.Run(f.t.Context(), s, f.files, changeOf(repos{"mine": want["mine"]}))
				return err
			},
			"compact": func(f *fixture, s store.Store, _ repos) error {
				_, err := ingest.Compact(f.t.Context(), s, f.files, ingest.Compaction{Slices: 3, ChunkSize: 64})
				return err
			},
		} {
			t.Run(writer+", "+name, func(t *testing.T) {
				f := newFixture(t)
				want := repos{"up": fork("up")}
				f.index(want)
				maps.Copy(want, rivals)
				s := &lostReply{Store: f, meanwhile: func() {
					if rivals != nil {
						f.index(rivals)
						must(maintenance.Run(t.Context(), f, 0))
					}
				}}
				if err := write(f, s, want); err != nil {
					t.Fatal(err)
				}
				if report := must(ingest.Verify(t.Context(), f, f.files, true)); !report.Whole() {
					t.Fatalf("got %+v", report)
				}
				f.expect(want)
			})
		}
	}
}
