package wire

import (
	"time"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/indexer/source"
	"github.com/tine-search/tine/internal/lang/cxx/cuse"
	"github.com/tine-search/tine/internal/lang/detect"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/internal/query"
)

// These messages have golden bytes, so never change one: for a new field or question, add a message that sets it.
// The empty ones pin which fields are left out, since an older shard refuses even an empty field that it does not know.
// A map has one entry, because its order is not fixed.

var goldenCalls = map[string]*call{
	"watch": {Timeout: time.Second, Watch: &WatchRequest{KnownVersion: 5, PinnedGeneration: 7}},
	"search": ask(Request{Search: &SearchRequest{
		Question: sampleQuestion, ByPath: true, After: &samplePosition,
		Files: 50, Lines: 10, AfterLine: 3, Context: 2, NoSymbols: true,
	}}),
	"count":       ask(Request{Count: &CountRequest{Question: sampleQuestion}}),
	"list":        ask(Request{List: &ListRequest{Mode: ListSkipped, Path: "lib"}}),
	"read":        ask(Request{Read: &ReadRequest{Path: "lib/a.h", From: 3, To: 9}}),
	"names":       ask(Request{Names: &NamesRequest{Question: sampleQuestion, Prefix: "get", Limit: 20}}),
	"names-scope": ask(Request{Names: &NamesRequest{Prefix: "get", Limit: 20, Scope: "geo::Shape"}}),
	"count-grouped": ask(Request{Count: &CountRequest{
		Question: sampleQuestion, Grouped: true,
	}}),
	"read-clip": ask(Request{Read: &ReadRequest{
		Path: "lib/a.h", From: 3, Clip: &Clip{Bytes: 80, Line: 4, Byte: 9},
	}}),
	"symbols-small":    ask(Request{Symbols: &SymbolsRequest{Small: true}}),
	"read-part":        ask(Request{Read: &ReadRequest{Path: "lib/a.h", MaxBytes: 4096, SkipChunks: 2, SkipBytes: 9}}),
	"diff-window":      ask(Request{Diff: &DiffRequest{Window: &PatchWindow{Bytes: 4096, Path: "lib/a.h", Offset: 9}}}),
	"inspect-max-text": ask(Request{Inspect: &InspectRequest{Files: []Inspection{{Text: true, MaxTextBytes: 4096}}}}),
	"list-window": ask(Request{List: &ListRequest{
		Mode: ListDirectory, Window: &ListWindow{From: "lib/a.h", FromFile: true, Paths: 50},
	}}),
	"list-base-names": ask(Request{List: &ListRequest{
		BaseNames: []string{"a.h", "b.h"},
	}}),
	"symbols": ask(Request{Symbols: &SymbolsRequest{
		Lookups: []Lookup{{Name: "Shape", Kind: LookupDerived, Syntax: symbol.CFamily}},
	}}),
	"inspect": ask(Request{Inspect: &InspectRequest{Files: []Inspection{{
		FileID: sampleFileID, Outline: true, UseLines: []int{4}, Names: []string{"area"}, TextLines: []int{5}, Text: true,
	}}}}),
	"diff": ask(Request{Diff: &DiffRequest{
		Question: sampleQuestion, Base: 1, Repo: 2, After: "lib/a.h", Files: 50, Bytes: 4096, Context: 3,
	}}),
	"diff-view": ask(Request{Diff: &DiffRequest{Base: 1, Repo: 2, Files: 50, Bytes: 4096, View: DiffSymbols}}),
	"overlap":   ask(Request{Overlap: &OverlapRequest{Question: sampleQuestion, Repo: 2}}),
	"references": ask(Request{References: &ReferencesRequest{
		SearchRequest: SearchRequest{
			Question: sampleQuestion, ByPath: true, After: &samplePosition,
			Files: 51, Lines: 10, AfterLine: 3, Context: 2, NoSymbols: true,
		},
		Names: []string{"area", "getArea"},
		Tiers: Proximity{
			{Paths: []string{"lib/a.h"}},
			{Prefix: "lib/", Directory: "geo", ExceptLanguages: []string{"LLVM"}},
			{ExceptTests: true, ExceptGenerated: true},
			{},
		},
		Describe: &DescribeOptions{Lines: 11, Except: []symbol.Syntax{symbol.CFamily}},
	}}),
	"empty-references": {Ask: &Request{References: &ReferencesRequest{Describe: &DescribeOptions{}}}},
	"empty": {Watch: &WatchRequest{}, Ask: &Request{
		Search: &SearchRequest{}, Count: &CountRequest{}, List: &ListRequest{}, Read: &ReadRequest{},
		Names: &NamesRequest{}, Diff: &DiffRequest{},
		Symbols: &SymbolsRequest{Lookups: []Lookup{{}}}, Inspect: &InspectRequest{Files: []Inspection{{}}},
	}},
	"empty-nested": {Ask: &Request{Search: &SearchRequest{
		Question: Question{Resolved: map[string][]ResolvedHits{"": {{Places: []Place{{}}}}}}, After: &Position{},
	}}},
}

var goldenResults = map[string]*result{
	"inventory": {Inventory: &Inventory{
		Version: 6, Generations: []OpenGeneration{{Generation: 7, Stamp: 1 << 60, Slices: []int{0, 31}}}, Problem: "full",
	}},
	"inventory-protocol": {Inventory: &Inventory{Version: 6, Protocol: ProtocolReferences}},
	"references": reply(Reply{References: &SearchReply{Entries: []Entry{{
		Key: samplePosition.Key, Repos: sampleRepos, Lines: sampleLines,
		Source: &EntrySource{File: sampleSourceFile, DescribedLines: 1, Uses: []cuse.Use{sampleUse}},
	}}}}),
	"error": {Error: &api.Error{Problem: api.BadQuery, Detail: "no \xff", Offset: new(3), Missing: []int{31}}},
	"search": reply(Reply{Search: &SearchReply{Next: &samplePosition, Entries: []Entry{{
		Key: samplePosition.Key, Repos: sampleRepos, Language: "C++", Generated: true, Lines: sampleLines, MoreLines: true,
	}}}}),
	"count":           reply(Reply{Count: &CountReply{Repos: map[uint32]Count{2: {Searched: 9, Files: 3, Lines: 4}}}}),
	"list":            reply(Reply{List: &ListReply{Files: []File{sampleFile}}}),
	"inspect-omitted": reply(Reply{Inspect: &InspectReply{Files: []Inspected{{OmittedBytes: 4097}}}}),
	"read-clip":       reply(Reply{Read: &ReadReply{Clipped: map[int]Clipped{4: {Before: 9, After: 70}}}}),
	"read-part":       reply(Reply{Read: &ReadReply{File: &sampleFile, NextChunk: 4, NextByte: 9}}),
	"diff-window": reply(Reply{Diff: &DiffReply{
		Changes: []Change{{Patch: []byte("-a\n"), CutBefore: 9, CutAfter: 4}},
	}}),
	"list-warnings": reply(Reply{List: &ListReply{Files: []File{{Path: "mac.c", CRLineEnds: true}}}}),
	"read":          reply(Reply{Read: &ReadReply{File: &sampleFile, Content: []byte("int a;\n")}}),
	"count-grouped": reply(Reply{Count: &CountReply{
		Groups: []CountGroup{{Repos: sampleRepos, Count: Count{Searched: 9, Files: 3, Lines: 4}}},
	}}),
	"names": reply(Reply{Names: &NamesReply{
		Names: []symbol.Posting{{Name: "getArea", Kind: symbol.Method, Role: symbol.Declaration}},
	}}),
	"symbols": reply(Reply{Symbols: &SymbolsReply{Found: [][]FileSymbols{{{
		File: sampleSourceFile, Symbols: []symbol.Symbol{sampleSymbol},
		Usings: []symbol.Using{{Scope: "geo", Namespace: "std", FirstLine: 2, LastLine: 40}},
	}}}}}),
	"inspect": reply(Reply{Inspect: &InspectReply{Files: []Inspected{{
		Index: 1, File: sampleSourceFile, Outline: []byte{1, 2, 3}, Uses: []cuse.Use{sampleUse},
		Texts: []string{"int a;"}, Text: []byte("int a;\n"),
	}}}}),
	"diff-view": reply(Reply{Diff: &DiffReply{Changes: []Change{{
		Path: "lib/a.h", InBase: true, InRepo: true, Before: &sampleFile, After: &sampleFile, Added: 3, Removed: 4,
		Symbols: []SymbolChange{{Name: "geo::Shape", Kind: symbol.Class, InBase: true, InRepo: true, Line: 9}},
	}}}}),
	"overlap": reply(Reply{Overlap: &OverlapReply{Repos: map[uint32]Overlap{2: {Same: 9, Changed: 3, Absent: 4}}}}),
	"diff": reply(Reply{Diff: &DiffReply{More: true, Changes: []Change{
		{Path: "lib/a.h", InBase: true, Patch: []byte("-a\n")},
		{Path: "a.bin", InRepo: true, Skip: source.Binary},
	}}}),
}

func ask(request Request) *call {
	request.Generation = 7
	request.Stamp = 1 << 60
	request.Slices = []int{0, 31}
	request.Repos = sampleRepos
	return &call{Timeout: time.Second, Ask: &request}
}

func reply(answer Reply) *result {
	answer.Slices = []int{0, 31}
	answer.Stats = Stats{Candidates: 3, BytesRead: 4096, ListsRead: 5, Planning: time.Second}
	return &result{Reply: &answer}
}

var (
	sampleRepos  = roaring.BitmapOf(1, 2, 70_000)
	sampleBlob   = Hash{0: 0xb1, 31: 0x0b}
	sampleFileID = FileID{Path: "lib/r\xe9sum\xe9.h", Blob: sampleBlob}

	sampleQuestion = Question{
		Query: query.Input{Text: "ref:area", Literal: true, Filter: "notin:base"},
		Resolved: map[string][]ResolvedHits{
			"area": {{Path: "lib/a.h", Blob: sampleBlob, Repos: sampleRepos, Places: []Place{{Line: 4, Column: 9}}}},
		},
		NotIn: []uint32{3},
	}
	samplePosition = Position{Key: Key{Tier: 17, Class: 2, Path: "lib/a.h", Blob: sampleBlob, Repo: "fork"}, Line: 12}
	sampleLines    = Lines{
		{
			Number: 300, Text: "résumé", Offset: 70_000, Ranges: [][2]int{{0, 1}, {3, 8}}, In: "geo::Shape",
			Role: symbol.Declaration, Kind: symbol.Method,
		},
		{Number: 301, Text: "}", Context: true},
	}
	sampleFile = File{
		Path: "lib/a.h", Blob: sampleBlob, Repos: sampleRepos, IsDirectory: true, Language: "C++", Generated: true,
		Skip: source.Special, Size: 1 << 33, Lines: 40,
	}
	sampleSourceFile = SourceFile{
		FileID: sampleFileID, Syntax: symbol.Python, Repos: sampleRepos,
		Traits: detect.Traits{Language: "Python", Generated: true, Test: true, Vendored: true},
	}
	sampleSymbol = symbol.Symbol{
		Name: "area", Scope: "geo::Shape", Namespace: "geo", Qualifier: "Shape",
		Kind: symbol.Multiclass, Role: symbol.Definition, Flags: symbol.Virtual | symbol.InFunction,
		Signature: symbol.Signature{Required: 1, Accepted: 2, Hash: 0xbeef},
		Line:      11, Column: 5, FirstLine: 10, LastLine: 14,
		Type: "int", Bases: []string{"Base<T>"}, Parameters: []string{"N=2"},
	}
	sampleUse = cuse.Use{
		Name: "area", Line: 4, Column: 9, Form: cuse.Conditional, Usings: []string{"std"},
		Scope: cuse.Scope{Name: "geo::Shape", Namespace: "geo", Qualifier: "Shape"},
		Path: []cuse.Step{
			{Op: cuse.Call, Count: 2, Argument: []cuse.Step{{Op: cuse.This}}},
			{Op: cuse.Arrow, Text: "area"},
		},
		Arguments: cuse.NotCalled, InMacro: true, Wants: symbol.Record, LocalLine: 2, LocalColumn: 7,
	}
)
