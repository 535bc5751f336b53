// Package compare groups repos by their text of one definition or one file, and diffs the variants.
package compare

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/cluster/admit"
	"github.com/tine-search/tine/router/internal/fanout"
	"github.com/tine-search/tine/router/internal/paging"
	"github.com/tine-search/tine/router/internal/parallel"
	"github.com/tine-search/tine/router/internal/pinned"
)

// The limits of a comparison.
const (
	maxPieces        = 1000
	maxComparedBytes = 64 << 20
	// memoryFactor allows for the texts, their lines, and a diff as long as both.
	memoryFactor = 3
	// concurrentReads hides the round trips to the shards.
	concurrentReads = 8
)

// A piece is a file, or some lines of one, that some repos share.
type piece struct {
	api.FilePath
	repos []string
	// line is that of a definition's name. The text is from first to last, or the whole file if they are zero.
	line, first, last int
	// skipped says why the content is unknown. Then text is its hash.
	skipped string
	text    []byte
	// size is that of a whole file, which is known before it is read.
	size int64
}

// A DefinitionFinder resolves a symbol, written as a name or a place. It returns the name and its definitions
// and declarations that pass a filter, best first.
type DefinitionFinder func(ctx context.Context, r *pinned.Request, symbol, filter string) (string, []api.Symbol, error)

// Run groups the selected repos by their text of a definition or a file.
func Run(
	ctx context.Context, cluster fanout.Cluster, findDefinitions DefinitionFinder, request *api.CompareRequest,
) (*api.Comparison, error) {
	if (request.Symbol == "") == (request.Path == "") {
		return nil, api.Errorf(api.BadRequest, "compare either a symbol or a path")
	}
	hash := paging.HashQuery("compare", request.Symbol, request.Path, request.Filter, strconv.FormatBool(request.NoText))
	at, after, err := hash.Resume(request.At, request.Cursor)
	if err != nil {
		return nil, err
	}
	r, err := pinned.Begin(ctx, cluster, at, false)
	if err != nil {
		return nil, err
	}
	if _, _, err := r.ParseFilter(request.Filter); err != nil {
		return nil, err
	}
	answer := &api.Comparison{Coverage: r.Coverage()}
	pieces, err := findPieces(ctx, r, findDefinitions, request, answer)
	if err != nil {
		return nil, err
	}
	var size int64
	for _, p := range pieces {
		size += p.size
	}
	if size > maxComparedBytes || len(pieces) > maxPieces {
		return nil, tooMuchToCompare()
	}
	var memory admit.Reservation
	defer memory.Release()
	if err := memory.Resize(ctx, memoryFactor*int(size)); err != nil {
		return nil, err
	}
	if err := readPieces(ctx, r, pieces); err != nil {
		return nil, err
	}
	variants, absent, err := variantsOf(r.RepoNames(r.Selected), pieces)
	if err != nil {
		return nil, err
	}
	answer.Absent = absent
	page := newPage(after)
	if answer.Variants, err = page.fill(ctx, variants, !request.NoText); err != nil {
		return nil, err
	}
	if page.isFull {
		answer.Next = hash.Cursor(r.Generation.Number, page.end())
	}
	return answer, nil
}

// findPieces returns what is to be compared, without its text. It notes the names of a symbol in the answer.
func findPieces(
	ctx context.Context, r *pinned.Request, findDefinitions DefinitionFinder, request *api.CompareRequest,
	answer *api.Comparison,
) ([]*piece, error) {
	if request.Path != "" {
		return filePieces(ctx, r, request)
	}
	name, found, err := findDefinitions(ctx, r, request.Symbol, request.Filter)
	if err != nil {
		return nil, err
	}
	return symbolPieces(ctx, r, chooseDefinitions(name, found, answer))
}

// filePieces finds each repo's file at the path or, failing that, its one file whose path ends so.
func filePieces(ctx context.Context, r *pinned.Request, request *api.CompareRequest) (pieces []*piece, err error) {
	wanted := strings.TrimPrefix(strings.TrimPrefix(request.Path, "./"), "/")
	versions, err := r.Versions(ctx, wanted, request.Filter)
	if err != nil {
		return nil, err
	}
	pathIn := map[string]string{}
	for _, file := range versions {
		if file.Raw() == wanted {
			for _, repo := range file.Repos {
				pathIn[repo] = wanted
			}
		}
	}
	for _, file := range versions {
		p := &piece{FilePath: file.FilePath, line: 1, skipped: file.Skipped, text: []byte(file.SHA256)}
		for _, repo := range file.Repos {
			if other := pathIn[repo]; other == "" || other == file.Raw() {
				pathIn[repo] = file.Raw()
				p.repos = append(p.repos, repo)
			} else if other != wanted {
				return nil, api.Errorf(api.BadRequest, "%q could be %q or %q in repo %s; give more of the path",
					wanted, other, file.Raw(), repo)
			}
		}
		if len(p.repos) > 0 {
			pieces = append(pieces, p)
			if p.skipped == "" {
				p.size = file.Size
			}
		}
	}
	return pieces, nil
}

func tooMuchToCompare() error {
	return api.Errorf(api.OverLimit,
		"a comparison is limited to %d pieces of text and %d MiB; narrow it with a filter, or use diff",
		maxPieces, maxComparedBytes>>20)
}

func readPieces(ctx context.Context, r *pinned.Request, pieces []*piece) error {
	var size atomic.Int64
	return parallel.For(ctx, len(pieces), concurrentReads, func(i int) error {
		p := pieces[i]
		if p.skipped != "" {
			return nil
		}
		content, err := r.ReadFile(ctx, p.repos[0], p.Raw(), max(p.first, 1), p.last)
		if err != nil {
			return err
		}
		p.text = content.Bytes
		if size.Add(int64(len(p.text))) > maxComparedBytes {
			return tooMuchToCompare()
		}
		return nil
	})
}

// A variant is some repos' text. It has the path and line of its first repo, and no Text or Diff yet.
type variant struct {
	api.Variant
	text []byte
	// linesBefore counts the lines of the file above the text.
	linesBefore int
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
	size := 0
	for _, repo := range repos {
		own := piecesIn[repo]
		if len(own) == 0 {
			absent = append(absent, repo)
			continue
		}
		numbers := string(numbersIn[repo])
		if byNumbers[numbers] == nil {
			text := joinPieces(own)
			if size += len(text); size > maxComparedBytes {
				return nil, nil, tooMuchToCompare()
			}
			hash := sha256.Sum256(text)
			if byHash[hash] == nil {
				byHash[hash] = newVariant(own, text)
				variants = append(variants, byHash[hash])
			}
			byNumbers[numbers] = byHash[hash]
		}
		v := byNumbers[numbers]
		v.Repos = append(v.Repos, repo)
	}
	slices.SortStableFunc(variants, func(a, b *variant) int { return cmp.Compare(len(b.Repos), len(a.Repos)) })
	return variants, absent, nil
}

func newVariant(pieces []*piece, text []byte) *variant {
	first := pieces[0]
	v := &variant{
		Variant:     api.Variant{FilePath: first.FilePath, Line: first.line, Skipped: first.skipped},
		linesBefore: max(first.first-1, 0),
	}
	if first.skipped == "" {
		v.text = text
	}
	if len(pieces) == 1 {
		v.FirstLine = first.first
	}
	return v
}

func joinPieces(pieces []*piece) (text []byte) {
	if pieces[0].first == 0 {
		return pieces[0].text
	}
	for _, p := range pieces {
		// A definition is the same whether or not it ends its file.
		text = append(append(text, bytes.TrimSuffix(p.text, []byte("\n"))...), '\n')
	}
	return text
}
