package engine

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/linediff"
	"github.com/tine-search/tine/router/internal/panics"
)

// The limits of a comparison.
const (
	maxPieces        = 1000
	maxComparedBytes = 64 << 20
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
	text    string
}

// Compare groups the selected repos by their text of a definition or a file.
func (e *Engine) Compare(ctx context.Context, request *api.CompareRequest) (*api.Comparison, error) {
	if (request.Symbol == "") == (request.Path == "") {
		return nil, api.Errorf(api.BadRequest, "compare either a symbol or a path")
	}
	q, err := e.begin(ctx, request.At, false)
	if err != nil {
		return nil, err
	}
	if _, _, err := q.prepareFilter(request.Filter); err != nil {
		return nil, err
	}
	answer := &api.Comparison{Coverage: q.coverage()}
	var pieces []*piece
	if request.Path != "" {
		pieces, err = q.filePieces(ctx, request)
	} else {
		pieces, err = q.definitionPieces(ctx, request, answer)
	}
	if err == nil {
		err = q.readPieces(ctx, pieces)
	}
	if err != nil {
		return nil, err
	}
	answer.Variants, answer.Absent, err = variantsOf(ctx, q.namesOf(q.selected), pieces)
	return answer, err
}

func (q *inquiry) pinned() api.At { return api.At{Generation: q.generation.Number} }

// filePieces finds each repo's file at the path or, failing that, its one file whose path ends so.
func (q *inquiry) filePieces(ctx context.Context, request *api.CompareRequest) (pieces []*piece, err error) {
	wanted := strings.TrimPrefix(strings.TrimPrefix(request.Path, "./"), "/")
	versions, err := q.Versions(ctx, &api.VersionsRequest{At: q.pinned(), Path: wanted, Filter: request.Filter})
	if err != nil {
		return nil, err
	}
	pathIn := map[string]string{}
	for _, file := range versions.Files {
		if file.Raw() == wanted {
			for _, repo := range file.Repos {
				pathIn[repo] = wanted
			}
		}
	}
	var size int64
	for _, file := range versions.Files {
		p := &piece{FilePath: file.FilePath, line: 1, skipped: file.Skipped, text: file.SHA256}
		for _, repo := range file.Repos {
			if other := pathIn[repo]; other == "" || other == file.Raw() {
				pathIn[repo] = file.Raw()
				p.repos = append(p.repos, repo)
			} else if other != wanted {
				return nil, api.Errorf(api.BadRequest, "%q could be %q or %q in repo %s; give more of the path", wanted, other, file.Raw(), repo)
			}
		}
		if len(p.repos) > 0 {
			pieces = append(pieces, p)
			if p.skipped == "" {
				size += file.Size
			}
		}
	}
	if size > maxComparedBytes {
		return nil, tooMuchToCompare()
	}
	return pieces, nil
}

func tooMuchToCompare() error {
	return api.Errorf(api.OverLimit, "a comparison is limited to %d pieces of text and %d MiB; narrow it with a filter, or use diff",
		maxPieces, maxComparedBytes>>20)
}

func (q *inquiry) readPieces(ctx context.Context, pieces []*piece) error {
	if len(pieces) > maxPieces {
		return tooMuchToCompare()
	}
	var size atomic.Int64
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(concurrentReads)
	for _, p := range pieces {
		read := func() error {
			if p.skipped != "" || ctx.Err() != nil {
				return ctx.Err()
			}
			content, err := q.File(ctx, &api.FileRequest{At: q.pinned(), Repo: p.repos[0], Path: p.Raw(), From: max(p.first, 1), To: p.last})
			if err != nil {
				return err
			}
			if p.text = string(content.Bytes); size.Add(int64(len(p.text))) > maxComparedBytes {
				return tooMuchToCompare()
			}
			return nil
		}
		group.Go(func() error { return panics.Catch(read) })
	}
	return group.Wait()
}

// variantsOf groups repos, given by name in order, by the text of their pieces. A variant has the place of its first repo.
func variantsOf(ctx context.Context, repos []string, pieces []*piece) (variants []api.Variant, absent []string, err error) {
	piecesIn := map[string][]*piece{}
	for _, p := range pieces {
		for _, repo := range p.repos {
			piecesIn[repo] = append(piecesIn[repo], p)
		}
	}
	variants = []api.Variant{}
	absent = []string{}
	byText := map[string]int{}
	for _, repo := range repos {
		own := piecesIn[repo]
		if len(own) == 0 {
			absent = append(absent, repo)
			continue
		}
		text := joinPieces(own)
		i, known := byText[text]
		if !known {
			i = len(variants)
			byText[text] = len(variants)
			if own[0].skipped != "" {
				text = ""
			}
			variants = append(variants, api.Variant{FilePath: own[0].FilePath, Line: own[0].line, Text: text, Skipped: own[0].skipped})
			if len(own) == 1 {
				variants[i].FirstLine = own[0].first
			}
		}
		variants[i].Repos = append(variants[i].Repos, repo)
	}
	slices.SortStableFunc(variants, func(a, b api.Variant) int { return cmp.Compare(len(b.Repos), len(a.Repos)) })

	side := func(v *api.Variant) *linediff.File {
		return &linediff.File{Path: v.Raw(), Text: []byte(v.Text), Skipped: max(piecesIn[v.Repos[0]][0].first-1, 0)}
	}
	for i := 1; i < len(variants) && ctx.Err() == nil; i++ {
		if variants[0].Skipped == "" && variants[i].Skipped == "" {
			variants[i].Diff = string(linediff.Unified(side(&variants[0]), side(&variants[i]), linediff.DefaultContext))
		}
	}
	return variants, absent, ctx.Err()
}

func joinPieces(pieces []*piece) string {
	if pieces[0].first == 0 {
		return pieces[0].text
	}
	var text strings.Builder
	for _, p := range pieces {
		// A definition is the same whether or not it ends its file.
		text.WriteString(strings.TrimSuffix(p.text, "\n") + "\n")
	}
	return text.String()
}
