package compare

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"slices"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/api/difference"
	"github.com/tine-search/tine/internal/linediff"
)

// A variant is some repos' text. It has the path and line of its first repo, and no Text or Diff yet.
type variant struct {
	api.Variant
	// pieces are those of its first repo, and text joins them.
	pieces []*piece
	text   []byte
}

// variantsOf groups repos by the text of their pieces, the most common first.
func variantsOf(repos []string, pieces []*piece) (variants []*variant, absent []string, _ error) {
	piecesIn := map[string][]*piece{}
	numbersIn := map[string][]byte{}
	for i, p := range pieces {
		for _, repo := range p.repos {
			piecesIn[repo] = append(piecesIn[repo], p)
			numbersIn[repo] = binary.AppendUvarint(numbersIn[repo], uint64(i))
		}
	}
	absent = []string{}
	// Repos that have the same pieces need not have them joined and hashed again.
	byNumbers := map[string]*variant{}
	byHash := map[[sha256.Size]byte]*variant{}
	variantIn := map[string]*variant{}
	size := 0
	for _, repo := range repos {
		own := piecesIn[repo]
		if len(own) == 0 {
			absent = append(absent, repo)
			continue
		}
		numbers := string(numbersIn[repo])
		if byNumbers[numbers] == nil {
			v := newVariant(own)
			if size += len(v.text); size > maxComparedBytes {
				return nil, nil, tooMuchToCompare()
			}
			hash := v.hash()
			if byHash[hash] == nil {
				byHash[hash] = v
				variants = append(variants, v)
			}
			byNumbers[numbers] = byHash[hash]
		}
		v := byNumbers[numbers]
		v.Repos = append(v.Repos, repo)
		variantIn[repo] = v
	}
	for _, p := range pieces {
		for _, repo := range p.repos {
			variantIn[repo].addPlace(p, repo)
		}
	}
	for _, v := range variants {
		for _, place := range v.Places {
			slices.Sort(place.Repos)
		}
	}
	slices.SortStableFunc(variants, func(a, b *variant) int { return cmp.Compare(len(b.Repos), len(a.Repos)) })
	return variants, absent, nil
}

func newVariant(pieces []*piece) *variant {
	first := pieces[0]
	v := &variant{Variant: api.Variant{FilePath: first.FilePath, Line: first.line, Skipped: first.skipped}, pieces: pieces}
	if len(pieces) == 1 {
		v.FirstLine = first.first
		v.text = first.text
		return v
	}
	for _, p := range pieces {
		v.text = append(v.text, p.text...)
	}
	return v
}

// hash tells files apart by their original bytes, and definitions by their text.
func (v *variant) hash() (sum [sha256.Size]byte) {
	hash := sha256.New()
	for _, p := range v.pieces {
		hash.Write(binary.AppendUvarint([]byte(p.hash), uint64(len(p.text))))
		hash.Write(p.text)
	}
	hash.Sum(sum[:0])
	return sum
}

// addPlace must be given the pieces by path and line.
func (v *variant) addPlace(p *piece, repo string) {
	if len(v.Places) > 0 {
		last := &v.Places[len(v.Places)-1]
		isSame := last.Raw() == p.Raw() && last.Line == p.line && last.FirstLine == p.first && last.LastLine == p.last
		if isSame && !slices.Contains(last.Repos, repo) {
			last.Repos = append(last.Repos, repo)
			return
		}
	}
	v.Places = append(v.Places, api.VariantPlace{
		Repos: []string{repo}, FilePath: p.FilePath, Line: p.line, FirstLine: p.first, LastLine: p.last,
	})
}

// diffAgainst has a patch for each definition that differs, with the line numbers of its own file.
func (v *variant) diffAgainst(base *variant) (diff []byte) {
	for _, pair := range pairPieces(base.pieces, v.pieces) {
		diff = append(diff, linediff.Unified(pair.side(0), pair.side(1), linediff.DefaultContext)...)
	}
	return diff
}

func (v *variant) noteAgainst(base *variant) string {
	before, after := base.pieces[0], v.pieces[0]
	isChanged := func(p pair) bool { return p[0] == nil || p[1] == nil || !bytes.Equal(p[0].text, p[1].text) }
	switch {
	case base.Skipped != "" || v.Skipped != "":
		return difference.OfFiles(difference.File{Skipped: before.skipped, Size: before.size},
			difference.File{Skipped: after.skipped, Size: after.size})
	case slices.ContainsFunc(pairPieces(base.pieces, v.pieces), isChanged):
		return difference.OfTexts(base.text, v.text)
	case after.hash != "":
		return "the text is the same, but its encoding or byte-order mark is not"
	}
	return "the definitions are the same, but in another order or in other files"
}
