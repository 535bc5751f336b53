package format_test

import (
	"bytes"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/RoaringBitmap/roaring/v2"
	"github.com/klauspost/compress/s2"

	"github.com/tine-search/tine/internal/golden"
	"github.com/tine-search/tine/internal/indexer/source"
	"github.com/tine-search/tine/internal/lang/detect"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/internal/storage/catalog"
	"github.com/tine-search/tine/internal/storage/lz"
	"github.com/tine-search/tine/internal/storage/outline"
	"github.com/tine-search/tine/internal/storage/segment"
	"github.com/tine-search/tine/internal/storage/store"
	"github.com/tine-search/tine/internal/storage/syncstatus"
	"github.com/tine-search/tine/internal/storage/table"
	"github.com/tine-search/tine/posting"
)

// Each test writes one kind of stored object, compares it with the saved bytes of its format, and reads those back.

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func expectEqual[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("the golden bytes are read as\n%+v\nwant\n%+v", got, want)
	}
}

func sampleGeneration(format int) *catalog.Generation {
	object := func(name string) store.Object { return store.Object{Name: "objects/2/" + name, Size: 99, SHA256: "ab"} }
	return &catalog.Generation{
		Format: format, Number: 7, Epoch: 2, NextRepoID: 4,
		Repos: []catalog.Repo{{ID: 1, Name: "bare"}, {
			ID: 3, Name: "fork", Revision: "c0ffee", Fingerprint: "tree", IndexedAt: time.Unix(1e9, 5).UTC(),
			Files: 10, Skipped: 1, Bytes: 1 << 33, Link: "https://host.invalid/{path}", Owner: "keeper",
		}},
		Slices: []catalog.Slice{{}, {
			Lineage: 5, Tables: []store.Object{object("a.table")}, Lost: []uint32{3},
			Segments: []catalog.Segment{{Content: object("b.segment"), Outlines: object("c.outlines"), Scanner: 2}},
		}},
	}
}

// commit commits a generation at a fixed time, and returns its object.
func commit(t *testing.T, s store.Store, generation *catalog.Generation) []byte {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		if err := catalog.Commit(t.Context(), s, generation); err != nil {
			t.Fatal(err)
		}
	})
	return must(store.ReadAll(t.Context(), s, fmt.Sprintf("catalog/%016d.json", generation.Number)))
}

func TestGoldenGeneration(t *testing.T) {
	first := sampleGeneration(1)
	second := sampleGeneration(2)
	second.DroppedBytes = 11
	second.Slices[1].Waste = 12
	linked := sampleGeneration(2)
	linked.Repos[1].LinkRoot = "llvm/"
	linked.Repos[1].Unlinked = "gen/\x00out/"
	for name, generation := range map[string]*catalog.Generation{
		"generation-1": first, "generation-2": second, "generation-with-link-root-2": linked,
	} {
		s := must(store.Open(t.TempDir()))
		golden.Check(t, name, commit(t, s, generation))
		expectEqual(t, must(catalog.Load(t.Context(), s, 7)), generation)
	}
	for _, problem := range golden.FieldProblems("json", first, second, linked) {
		t.Errorf("%s; a new field needs a new format, or a released writer would drop it", problem)
	}
}

// A layer's name is random and its compression may change, so the golden bytes are only read.
func TestGoldenGenerationWithALayer(t *testing.T) {
	written := must(store.Open(t.TempDir()))
	want := sampleGeneration(2)
	want.Repos[0].Link = strings.Repeat("long enough for a layer ", 400)
	want.Repos = append(want.Repos, catalog.Repo{ID: 2, Name: "removed"})
	commit(t, written, want)
	want = want.Next()
	want.Repos = want.Repos[:2]
	want.Slices[0].Lineage = 6
	object := golden.Load(t, "generation-with-layer-2", commit(t, written, want))
	layer := golden.Load(t, "layer-2", must(store.ReadAll(t.Context(), written, want.Layers()[0].Name)))

	s := must(store.Open(t.TempDir()))
	layerName := regexp.MustCompile(`objects/2/\w+\.layer`).Find(object)
	for name, data := range map[string][]byte{catalog.ObjectName(8): object, string(layerName): layer} {
		if err := s.Create(t.Context(), name, bytes.NewReader(data), int64(len(data))); err != nil {
			t.Fatal(err)
		}
	}
	got := must(catalog.Load(t.Context(), s, 8))
	expectEqual(t, got.Repos, want.Repos)
	expectEqual(t, got.Slices, want.Slices)
}

func TestGoldenSyncStatus(t *testing.T) {
	s := must(store.Open(t.TempDir()))
	failures := syncstatus.Failures{"fork": "no answer", "upstream": "no such ref"}
	problems := []syncstatus.Problem{{Source: "https://host.invalid/org", Cause: "down", Repos: []string{"org/a"}}}
	for name, status := range map[string]syncstatus.Status{
		"sync-status-1": {Failures: failures}, "sync-status-2": {Failures: failures, Problems: problems},
	} {
		if err := syncstatus.Write(t.Context(), s, "keeper", status); err != nil {
			t.Fatal(err)
		}
		golden.Check(t, name, must(store.ReadAll(t.Context(), s, "sync/00aa8942525b763cbe72e4a0.json")))
		expectEqual(t, must(syncstatus.ReadAll(t.Context(), s)), status)
	}
}

func TestGoldenSegmentsAndOutlines(t *testing.T) {
	for version := 1; version <= segment.Version; version++ {
		checkSegment(t, version)
		checkOutlines(t, version)
	}
}

func checkSegment(t *testing.T, version int) {
	t.Helper()
	const firstChunk = 5
	// These are too short for S2 to compress, which it does differently on different processors.
	chunks := []string{"int Area;\n", "int area();\n", "\xef\xbb\xbfint Area;\n"}
	blob := segment.Blob{
		BlobKey: segment.BlobKey{Hash: [32]byte{0: 0xb1, 31: 0x0b}, Syntax: symbol.CFamily}, Size: 300, Lines: 4,
		Chunks:   []segment.ChunkRef{{Chunk: 5, Line: 1}, {Chunk: 2, Line: 2}, {Chunk: 6, Line: 4}},
		Original: []segment.ChunkRef{{Chunk: 7, Line: 1}},
	}
	var w segment.ContentWriter
	w.Start(version, firstChunk, 3)
	for _, text := range chunks {
		w.AddChunk([]byte(text), segment.HashChunk([]byte(text)))
	}
	w.AddBlob(&blob)

	saved := golden.Check(t, fmt.Sprint("segment-", version), w.Finish())
	content := must(segment.OpenContent("golden", saved, firstChunk))
	expectEqual(t, content.Blobs, []segment.Blob{blob})
	for i, text := range chunks {
		expectEqual(t, string(must(content.AppendChunk(nil, firstChunk+i))), text)
	}
}

func TestGoldenChunk(t *testing.T) {
	dictionary := []byte(" static constexpr unsigned int area(const Shape &shape);")
	text := "// Two long ones.\nstatic constexpr unsigned int area(const Box &box);\nint area(const Box &);\n"
	var e lz.Encoder
	e.Reset(dictionary)
	block, _ := e.Append(nil, []byte(text))
	decoded := must(must(lz.NewDecoder(dictionary)).Append(nil, golden.Check(t, "chunk-2", block)))
	expectEqual(t, string(decoded), text)
}

// blocks is a posting.Sink and a posting.Source.
type blocks []byte

func (b *blocks) WriteBlock(payload []byte) int {
	*b = append(*b, payload...)
	return len(*b) - len(payload)
}

func (b *blocks) ReadBlock(offset, size int) ([]byte, error) { return (*b)[offset:][:size], nil }

func TestGoldenPackedList(t *testing.T) {
	var ids []uint16
	want := posting.NewSet(2000)
	for id := 0; id < 2000; id += 3 + id/900*255 {
		ids = append(ids, uint16(id))
		want.Add(id)
	}
	var stored blocks
	index := posting.WritePackedKeys(&stored, maps.All(map[uint32][]uint16{7: ids}))
	stored = golden.Check(t, "packed-list-2", stored)
	keys := must(posting.OpenKeys(&stored, index, 2000))
	expectEqual(t, must(new(posting.Evaluator).Evaluate(keys, posting.Key(7))), want)
}

// sampleOutline sets every field, and has enough symbols for a second block.
func sampleOutline() *symbol.Outline {
	sample := &symbol.Outline{
		States:   []symbol.State{0, 9},
		Includes: []string{"lib/Base.h"},
		Usings:   []symbol.Using{{Scope: "geo", Namespace: "std", FirstLine: 2, LastLine: 40}},
		Symbols: []symbol.Symbol{{
			Name: "Shape", Scope: "geo", Namespace: "geo", Kind: symbol.Class, Role: symbol.Definition,
			Line: 4, Column: 8, FirstLine: 3, LastLine: 30, Bases: []string{"Base<T>", "Mixin"}, Parameters: []string{"T"},
		}},
	}
	for i := range 17 {
		sample.Symbols = append(sample.Symbols, symbol.Symbol{
			Name: fmt.Sprint("area", i), Scope: "geo::Shape", Namespace: "geo", Qualifier: "Shape", Type: "int",
			Kind: symbol.Method, Role: symbol.Declaration, Flags: symbol.Virtual | symbol.InFunction,
			Signature: symbol.Signature{Required: 1, Accepted: 2, Hash: 0xbeef},
			Line:      5 + i, Column: 7, FirstLine: 5 + i, LastLine: 5 + i,
		})
	}
	return sample
}

func TestGoldenOutline(t *testing.T) {
	want := sampleOutline()
	var reader outline.Reader
	if err := reader.Reset(golden.Check(t, "outline-1", outline.Append(nil, want))); err != nil {
		t.Fatal(err)
	}
	expectEqual(t, &symbol.Outline{
		Symbols: reader.All(), States: []symbol.State{reader.State(0), reader.State(1)},
		Includes: reader.Includes(), Usings: reader.Usings(),
	}, want)
}

func checkOutlines(t *testing.T, version int) {
	t.Helper()
	var w segment.OutlinesWriter
	w.Start(version)
	w.Add(nil)
	w.Add(sampleOutline())

	outlines := must(segment.OpenOutlines("golden", golden.Check(t, fmt.Sprint("outlines-", version), w.Finish())))
	expectEqual(t, must(outlines.Encoded(1)), outline.Append(nil, sampleOutline()))
	var found []string
	err := outlines.Names(segment.AnyCase("shape"), func(p symbol.Posting, blob int) bool {
		found = append(found, fmt.Sprint(p.Name, " ", p.Kind, " ", p.Role, " ", blob))
		return true
	})
	if err != nil || !slices.Equal(found, []string{"Shape class definition 1"}) {
		t.Errorf("got %q, %v", found, err)
	}
}

func TestGoldenTables(t *testing.T) {
	shared := table.File{Path: "lib/a.h", ObjectID: "git id", Traits: detect.Traits{Language: "C++", Generated: true}}
	dropped := table.File{Path: "lib/b.bin", Blob: 1, Skip: source.Binary, Traits: detect.Traits{Test: true}}
	added := table.File{Path: "lib/c.td", Blob: 2, Traits: detect.Traits{Language: "TableGen", Vendored: true}}
	checkpoint := &table.Table{
		Rows: []table.Row{{File: shared}, {File: dropped}},
		Sets: []*roaring.Bitmap{roaring.BitmapOf(1)},
	}
	next := &table.Table{
		Rows: []table.Row{{File: shared}, {File: added, Set: 1}},
		Sets: []*roaring.Bitmap{roaring.BitmapOf(1, 70_000), roaring.BitmapOf(70_000)},
	}
	checkTable(t, "table-checkpoint-1", new(table.Table), checkpoint, checkpoint.Encode)
	checkTable(t, "table-delta-1", checkpoint, next, next.Encode)
	checkTable(t, "table-delta-2", checkpoint, next, next.EncodeDelta)
}

// checkTable compares a table's frame and its decompressed bytes, since S2 differs from one processor to another.
func checkTable(t *testing.T, name string, base, want *table.Table, encode func(*table.Table) ([]byte, error)) {
	t.Helper()
	current := must(encode(base))
	object := golden.Load(t, name, segment.FrameTable(current))
	released := must(segment.UnframeTable(name, object))
	golden.Check(t, name, segment.FrameTable(released))
	decompress := func(delta []byte) []byte { return must(s2.Decode(nil, bytes.TrimPrefix(delta, []byte{0}))) }
	if got, want := decompress(current), decompress(released); !bytes.Equal(got, want) {
		t.Errorf("the format of %s has changed to\n%x\nfrom\n%x", name, got, want)
	}
	got := must(base.Apply(released, 3))
	expectEqual(t, got.Rows, want.Rows)
	expectEqual(t, fmt.Sprint(got.Sets), fmt.Sprint(want.Sets))
}

func TestAnObjectOfANewerFormatIsRefusedByName(t *testing.T) {
	object := segment.FrameTable(nil)
	object[len("TINEtabl")] = segment.Version + 1
	_, err := segment.UnframeTable("newer", object)
	if want := fmt.Sprint("format ", segment.Version+1); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want an error that names %s", err, want)
	}
}
