// Package compare groups repos by their text of one definition or one file, and diffs the variants.
package compare

import (
	"bytes"
	"context"
	"slices"
	"strconv"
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
	// signature is the start of a definition, up to its body.
	signature string
	// skipped says why the content is unknown. Then there is no text.
	skipped string
	text    []byte
	// hash and size are those of a whole file's original bytes, which are known before it is read.
	hash string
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
		if p.skipped == "" {
			size += p.size
		}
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
		if p.first > 0 && !bytes.HasSuffix(p.text, []byte("\n")) {
			// A definition is the same whether or not it ends its file.
			p.text = append(slices.Clip(p.text), '\n')
		}
		if p.first > 0 {
			p.signature = signatureOf(p.text)
		}
		if size.Add(int64(len(p.text))) > maxComparedBytes {
			return tooMuchToCompare()
		}
		return nil
	})
}
