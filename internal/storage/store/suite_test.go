package store_test

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/tine-search/tine/internal/storage/store"
)

func open(t *testing.T, location string) store.Store {
	t.Helper()
	s, err := store.Open(location)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func create(t *testing.T, s store.Store, name, content string) error {
	return s.Create(t.Context(), name, strings.NewReader(content), int64(len(content)))
}

func mustCreate(t *testing.T, s store.Store, name, content string) {
	t.Helper()
	if err := create(t, s, name, content); err != nil {
		t.Fatal(err)
	}
}

func wantContent(t *testing.T, s store.Store, name, want string) {
	t.Helper()
	if got, err := store.ReadAll(t.Context(), s, name); err != nil || string(got) != want {
		t.Fatalf("%s holds %.40q (%v), want %.40q", name, got, err, want)
	}
}

func TestDirectory(t *testing.T) {
	runSuite(t, func(t *testing.T) store.Store { return open(t, t.TempDir()+"/not/there/yet") })
}

func TestInstrumentedDirectory(t *testing.T) {
	runSuite(t, func(t *testing.T) store.Store {
		return store.Instrument(open(t, t.TempDir()), prometheus.NewRegistry())
	})
}

// runSuite is what every kind of store must pass.
func runSuite(t *testing.T, empty func(*testing.T) store.Store) {
	for name, test := range map[string]func(*testing.T, store.Store){
		"empty":         testEmpty,
		"create once":   testCreateOnce,
		"one winner":    testOneWinner,
		"replace":       testReplace,
		"list":          testList,
		"large":         testLarge,
		"escaping name": testEscapingName,
		"cancelled":     testCancelled,
	} {
		t.Run(name, func(t *testing.T) { test(t, empty(t)) })
	}
}

func testEmpty(t *testing.T, s store.Store) {
	if _, err := s.Open(t.Context(), "a/b"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("opening a missing object: %v", err)
	}
	if infos, err := s.List(t.Context(), "a", ""); err != nil || len(infos) > 0 {
		t.Errorf("listing a missing folder: %v, %v", infos, err)
	}
	if err := s.Delete(t.Context(), "a/b"); err != nil {
		t.Errorf("deleting a missing object: %v", err)
	}
}

func testCreateOnce(t *testing.T, s store.Store) {
	mustCreate(t, s, "a/b", "first")
	for _, content := range []string{"second", "first"} {
		if err := create(t, s, "a/b", content); !errors.Is(err, fs.ErrExist) {
			t.Errorf("creating it again as %q: %v", content, err)
		}
	}
	wantContent(t, s, "a/b", "first")
	if err := s.Delete(t.Context(), "a/b"); err != nil {
		t.Fatal(err)
	}
	mustCreate(t, s, "a/b", "third")
	wantContent(t, s, "a/b", "third")
}

func testOneWinner(t *testing.T, s store.Store) {
	errs := make([]error, 4)
	var writers sync.WaitGroup
	for i := range errs {
		writers.Go(func() { errs[i] = create(t, s, "a/race", strconv.Itoa(i)) })
	}
	writers.Wait()
	winner := slices.Index(errs, nil)
	for i, err := range errs {
		if i != winner && !errors.Is(err, fs.ErrExist) {
			t.Errorf("writer %d, beside winner %d: %v", i, winner, err)
		}
	}
	wantContent(t, s, "a/race", strconv.Itoa(winner))
}

// An object emptied by Replace still takes up its name, which is how a generation is retired.
func testReplace(t *testing.T, s store.Store) {
	mustCreate(t, s, "a/b", "first")
	if err := s.Replace(t.Context(), "a/b", strings.NewReader(""), 0); err != nil {
		t.Fatal(err)
	}
	wantContent(t, s, "a/b", "")
	if err := create(t, s, "a/b", "again"); !errors.Is(err, fs.ErrExist) {
		t.Errorf("creating over an empty object: %v", err)
	}
}

func testList(t *testing.T, s store.Store) {
	for _, name := range []string{"a/2", "a/10/x", "a/10.y", "ab/1", "b/1"} {
		mustCreate(t, s, name, name)
	}
	wantNames := func(infos []store.Info, err error, want ...string) {
		t.Helper()
		var names []string
		for _, info := range infos {
			names = append(names, info.Name)
			if info.Size != int64(len(info.Name)) || info.Modified.IsZero() {
				t.Errorf("listed as %+v", info)
			}
		}
		if err != nil || !slices.Equal(names, want) {
			t.Errorf("listed %q (%v), want %q", names, err, want)
		}
	}
	infos, err := s.List(t.Context(), "a", "")
	wantNames(infos, err, "a/10.y", "a/10/x", "a/2")
	for after, want := range map[string][]string{"a/0": {"a/10.y", "a/10/x", "a/2"}, "a/11": {"a/2"}, "a/2": nil} {
		infos, err = s.List(t.Context(), "a", after)
		wantNames(infos, err, want...)
	}
}

// The size is past that at which S3 clients turn to multipart uploads.
func testLarge(t *testing.T, s store.Store) {
	content := string(bytes.Repeat([]byte("0123456789abcdefg"), 1<<20))
	mustCreate(t, s, "a/large", content)
	wantContent(t, s, "a/large", content)
}

func testEscapingName(t *testing.T, s store.Store) {
	for _, name := range []string{"../outside", "/rooted", "a/../../b"} {
		if err := create(t, s, name, "x"); err == nil {
			t.Errorf("created %q", name)
		}
	}
}

func testCancelled(t *testing.T, s store.Store) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := s.Create(ctx, "a/b", strings.NewReader("x"), 1); !errors.Is(err, context.Canceled) {
		t.Errorf("creating after the context ended: %v", err)
	}
	testEmpty(t, s)
}
