package ingest_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tine-search/tine/internal/indexer/indexertest"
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
		for command, write := range map[string]func(*fixture, store.Store, repos) error{
			"index": func(f *fixture, s store.Store, want repos) error {
				want["mine"] = indexertest.Fork("mine")
				_, err := ingest.Run(f.T.Context(), s, f.Files, indexertest.ChangeOf(repos{"mine": want["mine"]}))
				return err
			},
			"compact": func(f *fixture, s store.Store, _ repos) error {
				_, err := maintenance.Compact(f.T.Context(), s, f.Files, maintenance.CompactOptions{Slices: 3, ChunkSize: 64})
				return err
			},
		} {
			t.Run(command+", "+name, func(t *testing.T) {
				f := indexertest.New(t)
				want := repos{"up": indexertest.Fork("up")}
				f.Index(want)
				maps.Copy(want, rivals)
				s := &lostReply{Store: f, meanwhile: func() {
					if rivals != nil {
						f.Index(rivals)
						must(maintenance.GC(t.Context(), f, 0))
					}
				}}
				if err := write(f, s, want); err != nil {
					t.Fatal(err)
				}
				if report := must(maintenance.Verify(t.Context(), f, f.Files, true)); !report.OK() {
					t.Fatalf("got %+v", report)
				}
				f.Expect(want)
			})
		}
	}
}

func TestACommitWhoseReplyIsLostDoesNotBringBackWhatMaintenanceDeleted(t *testing.T) {
	f := indexertest.New(t)
	want := repos{"up": indexertest.Fork("up"), "mine": indexertest.Fork("mine")}
	f.Index(repos{"up": want["up"]})
	s := &lostReply{Store: f, meanwhile: func() {
		// These merge the commit's segments into others.
		for i := range 14 {
			f.Index(repos{"mine": indexertest.Fork(fmt.Sprint("rival", i))})
		}
		options := maintenance.MaintainerOptions{Store: f, Files: f.Files, Retention: new(time.Duration)}
		must(maintenance.NewMaintainer(options).Once(t.Context()))
	}}
	must(ingest.Run(t.Context(), s, f.Files, indexertest.ChangeOf(repos{"mine": want["mine"]})))
	if report := must(maintenance.Verify(t.Context(), f, f.Files, true)); !report.OK() {
		t.Fatalf("got %+v", report)
	}
	f.Expect(want)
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
	f := indexertest.New(t)
	want := repos{"up": indexertest.Fork("up")}
	_, err := ingest.Run(t.Context(), fullAtSync{f}, f.Files, indexertest.ChangeOf(want))
	if !errors.Is(err, syscall.ENOSPC) {
		t.Fatalf("got %v", err)
	}
	if report := must(maintenance.Verify(t.Context(), f, f.Files, false)); !report.OK() {
		t.Fatalf("got %+v", report)
	}
	f.Expect(want)
}

func TestAWriterStartsOverWhenTheGenerationItBuiltOnIsLost(t *testing.T) {
	f := indexertest.New(t)
	f.Index(repos{"up": indexertest.Fork("up")})
	must(catalog.Upload(t.Context(), f, 0, "table", []byte("left by a writer that was killed")))
	collected := must(maintenance.GC(t.Context(), f, 0))
	want := repos{"other": {"file0.c": "int other;\n"}, "mine": indexertest.Fork("mine")}
	f.BeforeCommit(func() {
		rival := f.Rival()
		rival.FlipBit(catalog.ObjectName(collected.Generation), func(size int) int { return size / 2 })
		must(maintenance.Verify(t.Context(), rival, f.Files, false))
		rival.Index(repos{"other": want["other"]})
	})
	f.Index(repos{"mine": want["mine"]})
	f.Expect(want)
}
