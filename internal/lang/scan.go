// Package lang scans one file, without a build, for its symbols, comments and strings. It picks the scanner by syntax.
//
// To add a language:
//
//  1. Add a constant at the end of a block in symbol/syntax.go: the first block if the language gets a scanner of
//     its own, and otherwise the last. Map the language's name to it in detect/names.go. If go-enry does not know
//     the extension, or gives it to several languages, add that to a table in detect/language.go.
//  2. Describe its comments and strings in simple/languages.go.
//  3. For symbols, either map it to a Universal Ctags language in indexer/ctags, or write a scanner and add it to
//     scannerFor below. A small scanner goes in package simple, and a large one gets a package of its own.
//  4. If an existing syntax would give another outline for the same text, raise symbol.Version.
//
// A blob keeps the syntax that it was indexed with, and compaction rescans it with that syntax. So a new syntax, or a
// change to detect/language.go, also needs a new rulesVersion in indexer/ingest, which has each tree examined again.
//
// References in the new language are then found by name. Resolvers that do more are in router/internal/xref.
package lang

import (
	"github.com/tine-search/tine/internal/lang/cxx/cscan"
	"github.com/tine-search/tine/internal/lang/simple"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/internal/lang/tablegen/tdscan"
)

// A scanner reads one syntax. Either function may be nil.
type scanner struct {
	// outline finds the symbols of a whole file, in any order. It does not set States.
	outline func(text []byte) *symbol.Outline
	// regions appends the comments and strings of some whole lines, and returns the state after them.
	regions func(dst []symbol.Region, state symbol.State, chunk []byte) ([]symbol.Region, symbol.State)
	// isStateless means that no comment or string spans lines, which saves Scan a pass.
	isStateless bool
}

// scannerFor is the one place where a syntax gets its scanner.
func scannerFor(syntax symbol.Syntax) (s scanner) {
	if lexer := simple.LexerFor(syntax); lexer != nil {
		s.regions = lexer.Regions
	}
	switch syntax {
	case symbol.CFamily:
		s.outline = cscan.Scan
		s.regions = cscan.Regions
	case symbol.TableGen:
		s.outline = tdscan.Scan
	case symbol.LLVMIR:
		s.outline = simple.ScanLLVMIR
		s.isStateless = true
	case symbol.MLIR:
		s.outline = simple.ScanMLIR
		s.isStateless = true
	case symbol.CMake:
		s.outline = simple.ScanCMake
	case symbol.Python:
		s.outline = simple.ScanPython
	default:
	}
	return s
}

// HasSymbols reports whether Scan finds symbols in a syntax, and not only its comments and strings.
func HasSymbols(syntax symbol.Syntax) bool { return scannerFor(syntax).outline != nil }

// Scan outlines a file. chunkStarts are the byte offsets of some line starts, the first of them 0.
func Scan(syntax symbol.Syntax, text []byte, chunkStarts []int) *symbol.Outline {
	s := scannerFor(syntax)
	outline := &symbol.Outline{}
	if s.outline != nil {
		outline = s.outline(text)
		outline.Sort()
	}
	outline.States = make([]symbol.State, len(chunkStarts))
	if s.regions != nil && !s.isStateless {
		var regions []symbol.Region
		for i := 1; i < len(chunkStarts); i++ {
			chunk := text[chunkStarts[i-1]:chunkStarts[i]]
			regions, outline.States[i] = s.regions(regions[:0], outline.States[i-1], chunk)
		}
	}
	return outline
}

// Regions appends the comments and strings of one chunk, given the state at its start.
func Regions(dst []symbol.Region, syntax symbol.Syntax, state symbol.State, chunk []byte) []symbol.Region {
	if regions := scannerFor(syntax).regions; regions != nil {
		dst, _ = regions(dst, state, chunk)
	}
	return dst
}
