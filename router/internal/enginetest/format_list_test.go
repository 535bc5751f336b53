package enginetest

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/lang"
	"github.com/tine-search/tine/internal/lang/detect"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/internal/storage/catalog"
	"github.com/tine-search/tine/internal/storage/gram"
	"github.com/tine-search/tine/internal/storage/outline"
	"github.com/tine-search/tine/internal/storage/segment"
	"github.com/tine-search/tine/internal/storage/slice"
	"github.com/tine-search/tine/internal/storage/store"
	"github.com/tine-search/tine/internal/storage/syncstatus"
	worddict "github.com/tine-search/tine/internal/storage/words"
	"github.com/tine-search/tine/posting"
)

// goldenListing is the file, in a golden store, with what the version that wrote the store read from it.
const goldenListing = "listing.txt"

// listStore writes out what a store holds, with names for stored numbers. What a query would look up by a hash or
// a key is looked up so, and must be there.
func (r *rig) listStore() string {
	ctx := r.t.Context()
	numbers, _, err := catalog.Retained(ctx, r.store)
	check(r.t, err)
	for _, number := range numbers {
		r.checkFieldsAreKnown(number)
	}
	status, err := syncstatus.Read(ctx, r.store, "keeper")
	check(r.t, err)
	lines := []string{fmt.Sprint("retained ", numbers, ", failures ", status.Failures)}

	generation, err := catalog.Latest(ctx, r.store)
	check(r.t, err)
	for number, stored := range generation.Slices {
		opened, err := slice.NewSegmentCache(r.files).Open(ctx, stored)
		check(r.t, err)
		r.t.Cleanup(opened.Close)
		for i, row := range opened.Table.Rows {
			if catalog.SliceOf(row.Path, len(generation.Slices)) != number {
				r.t.Errorf("%s is sought in another slice than %d", row.Path, number)
			}
			lines = append(lines, r.listRow(opened, i)...)
		}
		for _, s := range opened.Segments {
			r.checkChunksAreFound(s.Content)
		}
		var names []string
		check(r.t, opened.Names(segment.NamePrefix(""), func(p symbol.Posting, blob uint32) bool {
			names = append(names, fmt.Sprint("name ", p.Name, " ", p.Kind, " ", p.Role, " in blob ", blob))
			return true
		}))
		lines = append(lines, abridged(names)...)
	}
	return strings.Join(lines, "\n") + "\n"
}

func (r *rig) checkFieldsAreKnown(number uint64) {
	data, err := store.ReadAll(r.t.Context(), r.store, catalog.ObjectName(number))
	check(r.t, err)
	if !bytes.HasPrefix(data, []byte(`{"format":1,`)) {
		return // Golden bytes pin the fields of later formats.
	}
	var envelope struct {
		Format, CRC32C uint32
		Generation     catalog.Generation
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	check(r.t, decoder.Decode(&envelope))
}

func (r *rig) listRow(opened *slice.Slice, index int) (lines []string) {
	row := opened.Table.Rows[index]
	blob := opened.Blob(row.Blob)
	original, err := opened.AppendOriginal(nil, blob)
	check(r.t, err)
	var (
		text   []byte
		starts []int
	)
	for _, part := range blob.Chunks {
		if int(part.Line) != 1+bytes.Count(text, []byte("\n")) {
			r.t.Errorf("%s has a chunk at the wrong line, %d", row.Path, part.Line)
		}
		starts = append(starts, len(text))
		text, err = opened.AppendChunk(text, part.Chunk)
		check(r.t, err)
	}
	syntax := blob.Syntax &^ symbol.FromCtags
	if len(text) > 0 && (syntax != detect.SyntaxOf(row.Language) || blob.Hash != sha256.Sum256(original)) {
		r.t.Errorf("%s has the wrong syntax, %d, or hash", row.Path, syntax)
	}

	var outline outline.Reader
	check(r.t, opened.Outline(row.Blob, &outline))
	for chunk, state := range lang.Scan(syntax, text, starts).States {
		if outline.State(chunk) != state {
			r.t.Errorf("%s: chunk %d starts in state %#x, which the lexer now calls %#x",
				row.Path, chunk, outline.State(chunk), state)
		}
	}
	for _, s := range slices.Concat(outline.All(), outline.Includers()) {
		if s.Flags&symbol.Unnamed == 0 && len(outline.Candidates(s.Name)) == 0 {
			r.t.Errorf("%s: %s is not found by its name", row.Path, s.Name)
		}
		lines = append(lines, "  "+listSymbol(s))
	}
	for _, using := range outline.Usings() {
		lines = append(lines, fmt.Sprintf("  using %q in %q %d-%d",
			using.Namespace, using.Scope, using.FirstLine, using.LastLine))
	}
	for _, included := range outline.Includes() {
		lines = append(lines, "  include "+included)
	}
	marks := trueKeys(map[string]bool{
		"generated": row.Generated, "test": row.Test, "vendored": row.Vendored, "tagged": syntax != blob.Syntax,
	})
	head := fmt.Sprintf("%s %v %q %s skip=%q id=%q, %d bytes, %d lines, text %.4x",
		row.Path, opened.Table.Repos(index).ToArray(), row.Language, marks, row.Skip, row.ObjectID,
		blob.Size, blob.Lines, sha256.Sum256(text))
	return append([]string{head}, abridged(lines)...)
}

func listSymbol(s symbol.Symbol) string {
	flags := map[string]bool{}
	for name, flag := range map[string]symbol.Flags{
		"local": symbol.Local, "virtual": symbol.Virtual, "overrides": symbol.Overrides, "static": symbol.Static,
		"scoped": symbol.Scoped, "specialization": symbol.Specialization, "imported": symbol.Imported,
		"fragment": symbol.Fragment, "hint": symbol.Hint, "friend": symbol.Friend, "unnamed": symbol.Unnamed,
		"bound": symbol.Bound, "empty": symbol.Empty, "in-function": symbol.InFunction,
	} {
		flags[name] = s.Flags&flag != 0
	}
	return fmt.Sprintf("%d:%d %d-%d %s %s %s %s in %q %q %q, %q %q %q %d-%d/%x", s.Line, s.Column, s.FirstLine, s.LastLine,
		s.Kind, s.Role, trueKeys(flags), s.Name, s.Scope, s.Namespace, s.Qualifier,
		s.Type, s.Bases, s.Parameters, s.Signature.Required, s.Signature.Accepted, s.Signature.Hash)
}

func trueKeys(marks map[string]bool) (names []string) {
	for name, set := range marks {
		if set {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// abridged puts a digest in the place of a long list's end.
func abridged(lines []string) []string {
	const shown = 24
	if len(lines) <= shown {
		return lines
	}
	digest := sha256.Sum256([]byte(strings.Join(lines, "\n")))
	return append(lines[:shown:shown], fmt.Sprintf("  and %d more, %.4x", len(lines)-shown, digest))
}

func (r *rig) checkChunksAreFound(content *segment.Content) {
	hashes, err := content.ChunkHashes()
	check(r.t, err)
	var evaluator posting.Evaluator
	for id, hash := range hashes {
		text, err := content.AppendChunk(nil, content.FirstChunk+id)
		check(r.t, err)
		if segment.HashChunk(text) != hash {
			r.t.Errorf("%q has another hash", text)
		}
		expectUnder := func(keys *posting.Keys, key uint32) {
			if ids, err := evaluator.Evaluate(keys, posting.Key(key)); err != nil || !ids.Has(id) {
				r.t.Fatalf("%q is not under its key %#x (%v)", text, key, err)
			}
		}
		if content.Identifiers != nil {
			for start, end := range gram.Words(text) {
				expectUnder(content.Identifiers, gram.Identifier(text[start:end]))
			}
		} else {
			for start, end := range gram.Runs(text) {
				if !r.chunksWithWord(content, text[start:end]).Has(id) {
					r.t.Fatalf("%q is not under its word %s", text, text[start:end])
				}
			}
		}
		for line := range strings.SplitSeq(string(gram.Fold(nil, text)), "\n") {
			for line += "\n"; len(line) >= 3; line = line[1:] {
				expectUnder(content.Trigrams, gram.Trigram(line[0], line[1], line[2]))
			}
		}
	}
}

func (r *rig) chunksWithWord(content *segment.Content, word []byte) posting.Set {
	var finder worddict.Finder
	pattern := worddict.Piece{Text: word, Starts: true, Ends: true}.Compile()
	blocks, err := finder.Blocks(content.Words, &pattern)
	check(r.t, err)
	chunks := posting.NewSet(content.Chunks())
	check(r.t, finder.AddChunks(chunks, content.Words, &pattern, blocks))
	return chunks
}
