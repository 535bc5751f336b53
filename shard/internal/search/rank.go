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

// A tier says how a file stands to the names that a query seeks. It is the first part of the sort key.
type tier uint8

const (
	definesAndIsNamed tier = iota
	// definesAndIsNamedAlike is for error.h, when Error is sought.
	definesAndIsNamedAlike
	definesType
	// What a source file defines is often its own, while many files see what a header does.
	definesOwnType
	definesFunction
	definesMethodOrOwnFunction
	definesOther
	// inAnotherCase is added to those above, for a definition that is not spelled as the query is.
	inAnotherCase
)

const (
	// Tests define stand-ins for well-known names by the thousand.
	testDefines = 2*inAnotherCase + iota
	declares
	isNamed
	ordinary
)

// A class says what sort of file it is. It is the second part of the sort key.
type class uint8

const (
	sourceClass class = iota
	proseClass
	generatedClass
	testClass
	vendoredClass
	classCount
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
		return proseClass
	}
	return sourceClass
}

// A soughtName is an identifier of the query.
type soughtName struct {
	name    string
	pattern segment.NamePattern
	stem    uint32
}

func (c *compiler) seek(name string, foldCase bool) {
	pattern := segment.ExactName(name)
	if foldCase {
		pattern = segment.AnyCase(name)
	}
	c.sought = append(c.sought, soughtName{name: name, pattern: pattern, stem: stemHash(name)})
}

// seekLastWord seeks what a text such as MVT::v32i1, isa<PHINode> or getNode( is about.
func (c *compiler) seekLastWord(text string, foldCase bool) {
	// In a longer text, a word as short as this is likely a local variable.
	const short = 2
	var last string
	for start, end := range gram.Words(text) {
		if end-start > short || end-start == len(text) {
			last = text[start:end]
		}
	}
	if last != "" {
		c.seek(last, foldCase)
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

// A rankedRow is a row with its sort key, of which the row's number stands for the path.
type rankedRow struct {
	tier  tier
	class class
	row   int32
}

// promote takes the rows that rank above the ordinary out of the candidates, and returns them in order.
func (c *candidates) promote() ([]rankedRow, error) {
	view := c.view
	var promoted []rankedRow
	for _, sought := range c.program.sought {
		err := view.Names(sought.pattern, func(p symbol.Posting, blob uint32) bool {
			for _, row := range view.rowsOfBlob.of(int(blob)) {
				if !c.rows.Has(int(row)) {
					continue
				}
				t := tierOf(p, view.classOf[row])
				if t == definesType || t == definesFunction {
					t = refine(t, view.Table.Rows[row].Path, p.Name)
				}
				if t <= definesOther && p.Name != sought.name {
					t += inAnotherCase
				}
				if t != ordinary {
					promoted = append(promoted, rankedRow{t, view.classOf[row], int32(row)})
				}
			}
			return true
		})
		if err != nil {
			return nil, err
		}
		at, _ := slices.BinarySearch(view.stems, uint64(sought.stem)<<32)
		for ; at < len(view.stems) && uint32(view.stems[at]>>32) == sought.stem; at++ {
			if row := uint32(view.stems[at]); c.rows.Has(int(row)) && strings.EqualFold(stem(view.Table.Rows[row].Path), sought.name) {
				promoted = append(promoted, rankedRow{isNamed, view.classOf[row], int32(row)})
			}
		}
	}
	slices.SortFunc(promoted, func(a, b rankedRow) int {
		return cmp.Compare(int64(a.tier)<<40|int64(a.class)<<32|int64(a.row), int64(b.tier)<<40|int64(b.class)<<32|int64(b.row))
	})
	// A row keeps the first of its places, which is its best.
	return slices.DeleteFunc(promoted, func(r rankedRow) bool {
		again := !c.rows.Has(int(r.row))
		c.rows.Remove(int(r.row))
		return again
	}), nil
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
		return definesMethodOrOwnFunction
	}
	return definesOther
}

// refine tells apart the files that define a type or a function by their paths.
func refine(t tier, filePath, name string) tier {
	switch fileName := stem(filePath); {
	case fileName == name:
		return definesAndIsNamed
	case strings.EqualFold(fileName, name):
		return definesAndIsNamedAlike
	case !symbol.IsSource(filePath):
		return t
	case t == definesType:
		return definesOwnType
	}
	return definesMethodOrOwnFunction
}
