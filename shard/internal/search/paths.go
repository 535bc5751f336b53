package search

import (
	"strings"
	"unicode/utf8"

	"github.com/tine-search/tine/internal/query"
	"github.com/tine-search/tine/internal/storage/gram"
	"github.com/tine-search/tine/internal/storage/table"
	"github.com/tine-search/tine/posting"
	"github.com/tine-search/tine/shard/internal/match"
)

const (
	// rowsPerBloom is the number of bits in a word of a posting.Set.
	rowsPerBloom = 64
	// Neighbouring paths share their folders, so their trigrams set about a fifth of this many bits.
	bloomBitsLog2 = 11
)

// A pathBloom is a Bloom filter, with one hash, of the trigrams in the paths of some consecutive rows.
// It lets a path: filter skip most of a table, and costs four bytes a row.
type pathBloom [1 << bloomBitsLog2 / 64]uint64

func bloomBit(trigram uint32) int { return int(trigram * 0x9e3779b1 >> (32 - bloomBitsLog2)) }

// mayHave reports whether the rows may have a trigram of a range.
func (b *pathBloom) mayHave(first, last uint32) bool {
	return first != last || posting.Set(b[:]).Has(bloomBit(first))
}

func pathBlooms(rows []table.Row) []pathBloom {
	blooms := make([]pathBloom, (len(rows)+rowsPerBloom-1)/rowsPerBloom)
	var folded []byte
	for i := range rows {
		path := rows[i].Path
		bits := posting.Set(blooms[i/rowsPerBloom][:])
		if i%rowsPerBloom != 0 && path == rows[i-1].Path {
			continue
		}
		if strings.Contains(path, "\n") || !utf8.ValidString(path) {
			// A plan is made for lines of text, and says nothing of such a path.
			bits.Fill(1 << bloomBitsLog2)
		}
		folded = gram.Fold(folded[:0], []byte(path))
		for at := 0; at+3 <= len(folded); at++ {
			bits.Add(bloomBit(gram.Trigram(folded[at], folded[at+1], folded[at+2])))
		}
	}
	return blooms
}

// pathPlan admits the trigrams of every path that passes a filter.
func pathPlan(filter query.Expr) posting.Plan {
	each := func(parts []query.Expr) (plans []posting.Plan) {
		for _, part := range parts {
			plans = append(plans, pathPlan(part))
		}
		return plans
	}
	switch f := filter.(type) {
	case query.And:
		return posting.And(each(f)...)
	case query.Or:
		return posting.Or(each(f)...)
	case *query.Path:
		// A class of LF alone matches no text, so its plan admits nothing; but it can match a path.
		matcher, err := match.Compile(f.RequiredText())
		if err == nil && matcher.Plan().Admits(func(_, _ uint32) bool { return true }) {
			return matcher.Plan()
		}
	}
	return posting.All()
}

// rowsByPath returns the rows whose paths a plan may admit, or nil. The set is shared: do not change it.
func (v *View) rowsByPath(plan posting.Plan) (rows posting.Set) {
	if plan.AdmitsAll() && len(v.allRows) > 0 {
		return v.allRows
	}
	for i := range v.blooms {
		if plan.Admits(v.blooms[i].mayHave) {
			if rows == nil {
				rows = posting.NewSet(len(v.Table.Rows))
			}
			rows[i] = v.allRows[i]
		}
	}
	return rows
}
