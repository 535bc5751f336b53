package search

import (
	"cmp"
	"hash/maphash"
	"path"
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/lang/detect"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/internal/storage/gram"
	"github.com/tine-search/tine/internal/storage/segment"
)

// A tier says how a file relates to the names in a query. It is the first part of the sort key.
type tier uint8

const (
	definesAndIsNamed tier = iota
	// definesAndIsNamedInAnotherCase is for error.h, when Error is wanted.
	definesAndIsNamedInAnotherCase
	definesType
	// A source file's definition is often private, while a header's is visible to many files.
	definesTypeInSource
	definesFunction
	definesMethodOrFunctionInSource
	definesOther
	// inAnotherCase is added to those above, for a definition that is not spelled as the query is.
	inAnotherCase
)

const (
	// Tests define thousands of mocks of well-known names.
	testDefines = 2*inAnotherCase + iota
	declares
	isNamed
	ordinary
)

// A class says what sort of file it is. It is the second part of the sort key.
type class uint8

const (
	sourceClass class = iota
	textClass
	generatedClass
	testClass
	vendoredClass
	classCount

	// privateClass is for a definition outside a library's public headers, which fewer files can use. It shares
	// its place with plain text, which defines nothing.
	privateClass = textClass
)

func classify(traits detect.Traits) class {
	switch {
	case traits.Test:
		return testClass
	case traits.Vendored:
		return vendoredClass
	case traits.Generated:
		return generatedClass
	case detect.SyntaxOf(traits.Language) == symbol.Plain:
		return textClass
	}
	return sourceClass
}

// A rankName is an identifier of the query. Files that define it, or are named after it, rank first.
type rankName struct {
	name    string
	pattern segment.NamePattern
	stem    uint32
}

func (c *compiler) rankBy(name string, foldCase bool) {
	pattern := segment.ExactName(name)
	if foldCase {
		pattern = segment.AnyCase(name)
	}
	c.rankNames = append(c.rankNames, rankName{name: name, pattern: pattern, stem: stemHash(name)})
}

// rankByLastWord ranks by the name that a text such as MVT::v32i1, isa<PHINode> or getNode( is about.
func (c *compiler) rankByLastWord(text string, foldCase bool) {
	// In a longer text, a word as short as this is likely a local variable.
	const short = 2
	var last string
	for start, end := range gram.Words(text) {
		if end-start > short || end-start == len(text) {
			last = text[start:end]
		}
	}
	if last != "" {
		c.rankBy(last, foldCase)
	}
}

// stem is a file's base name up to its first dot.
func stem(filePath string) string {
	name, _, _ := strings.Cut(path.Base(filePath), ".")
	return name
}

var stemSeed = maphash.MakeSeed()

func stemHash(name string) uint32 {
	var buf [64]byte
	return uint32(maphash.Bytes(stemSeed, gram.Fold(buf[:0], []byte(name))))
}

// A rankedRow is a row with its sort key. A table is sorted by path, so comparing row numbers compares paths.
type rankedRow struct {
	tier  tier
	class class
	row   int32
}

func (r rankedRow) sortKey() int64 { return int64(r.tier)<<40 | int64(r.class)<<32 | int64(r.row) }

// promote removes from the candidates the rows whose tier is better than ordinary, and returns them in order.
func (c *candidates) promote() ([]rankedRow, error) {
	view := c.view
	var promoted []rankedRow
	for _, wanted := range c.program.rankNames {
		err := view.Names(wanted.pattern, func(p symbol.Posting, blob uint32) bool {
			for _, row := range view.RowsByBlob.Rows(int(blob)) {
				if !c.rows.Has(int(row)) {
					continue
				}
				if ranked := view.rank(row, p, wanted.name); ranked.tier != ordinary {
					promoted = append(promoted, ranked)
				}
			}
			return true
		})
		if err != nil {
			return nil, err
		}
		at, _ := slices.BinarySearch(view.stems, uint64(wanted.stem)<<32)
		for ; at < len(view.stems) && uint32(view.stems[at]>>32) == wanted.stem; at++ {
			row := uint32(view.stems[at])
			if c.rows.Has(int(row)) && strings.EqualFold(stem(view.Table.Rows[row].Path), wanted.name) {
				promoted = append(promoted, rankedRow{isNamed, view.classOf[row], int32(row)})
			}
		}
	}
	slices.SortFunc(promoted, func(a, b rankedRow) int { return cmp.Compare(a.sortKey(), b.sortKey()) })
	// A row that is listed twice keeps its first tier, which is its best.
	return slices.DeleteFunc(promoted, func(r rankedRow) bool {
		duplicate := !c.rows.Has(int(r.row))
		c.rows.Remove(int(r.row))
		return duplicate
	}), nil
}

// rank ranks a row by one of its symbols, which matches the wanted name.
func (v *View) rank(row uint32, p symbol.Posting, wanted string) rankedRow {
	ranked := rankedRow{tierOf(p, v.classOf[row]), v.classOf[row], int32(row)}
	if ranked.tier > definesOther {
		return ranked
	}
	filePath := v.Table.Rows[row].Path
	if ranked.tier == definesType || ranked.tier == definesFunction {
		ranked.tier = refine(ranked.tier, filePath, p.Name)
	}
	if ranked.class == sourceClass && !isPublic(filePath) {
		ranked.class = privateClass
	}
	if p.Name != wanted {
		ranked.tier += inAnotherCase
	}
	return ranked
}

// isPublic reports whether a file is in a directory named include, where libraries keep their interface.
func isPublic(filePath string) bool {
	return strings.HasPrefix(filePath, "include/") || strings.Contains(filePath, "/include/")
}

func tierOf(p symbol.Posting, c class) tier {
	isType := false
	switch p.Kind {
	case symbol.Class, symbol.Enum, symbol.Typedef, symbol.Macro, symbol.Record, symbol.Multiclass:
		isType = true
	default:
	}
	switch {
	case p.Role == symbol.Declaration && !isType && c != testClass:
		// A type's forward declaration says nothing, but a function's is where it is documented.
		return declares
	case p.Role != symbol.Definition:
		return ordinary
	case c == testClass:
		return testDefines
	case isType:
		return definesType
	case p.Kind == symbol.Function:
		return definesFunction
	case p.Kind == symbol.Method:
		return definesMethodOrFunctionInSource
	}
	return definesOther
}

// refine tells apart the files that define a type or a function by their paths.
func refine(t tier, filePath, name string) tier {
	switch fileName := stem(filePath); {
	case fileName == name:
		return definesAndIsNamed
	case strings.EqualFold(fileName, name):
		return definesAndIsNamedInAnotherCase
	case !symbol.IsSource(filePath):
		return t
	case t == definesType:
		return definesTypeInSource
	}
	return definesMethodOrFunctionInSource
}
