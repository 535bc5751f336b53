package main

import (
	"bytes"
	"context"
	"io/fs"
	"math/rand/v2"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tine-search/tine/bench/internal/harness"
	"github.com/tine-search/tine/internal/api"
)

// maxDrawnLines bounds the run: a query with more hits is drawn again.
const maxDrawnLines = 200_000

var (
	sourceFile = regexp.MustCompile(`\.(c|cpp|h|td)$`)
	identifier = regexp.MustCompile(`\b[A-Za-z_]\w{7,63}\b`)
	// A phrase is two or three neighbouring stretches of printable ASCII, without quotes and backslashes.
	phrase = regexp.MustCompile(`[!#-\[\]-~]{3,24}( [!#-\[\]-~]{1,24}){1,2}`)
)

// A sampler draws text from a tree: a source file, evenly, and then one match of a pattern in it.
type sampler struct {
	random *rand.Rand
	files  []string
}

func (s *sampler) draw(pattern *regexp.Regexp) (string, error) {
	for range 1000 {
		text, err := os.ReadFile(s.files[s.random.IntN(len(s.files))])
		if err != nil {
			return "", err
		}
		if found := pattern.FindAll(text, -1); len(found) > 0 && !bytes.Contains(text, []byte{0}) {
			return string(found[s.random.IntN(len(found))]), nil
		}
	}
	return "", fs.ErrNotExist
}

// splice draws a name that sounds right and is unlikely to exist.
func (s *sampler) splice() (string, error) {
	first, err := s.draw(identifier)
	if err != nil {
		return "", err
	}
	second, err := s.draw(identifier)
	return first[:len(first)*2/3] + second[len(second)/3:], err
}

// drawQueries returns the queries that the seed picks from llvm-16, of those kinds that -queries selects.
func (b *bench) drawQueries(ctx context.Context, tine tineServer) (queries []query, err error) {
	s := &sampler{random: rand.New(rand.NewPCG(b.seed, 0))}
	err = harness.EachFile(func(path string, _ fs.DirEntry) error {
		if sourceFile.MatchString(path) {
			s.files = append(s.files, path)
		}
		return nil
	}, filepath.Join(b.corpus, "llvm-16"))
	if err != nil || len(s.files) == 0 {
		return nil, err
	}
	for _, kind := range []struct {
		name  string
		count int
		draw  func() (string, error)
	}{
		{"drawn name", 24, func() (string, error) { return s.draw(identifier) }},
		{"drawn phrase", 12, func() (string, error) { return s.draw(phrase) }},
		{"drawn splice", 4, s.splice},
	} {
		for wanted, tries := len(queries)+kind.count, 0; len(queries) < wanted && tries < 20*kind.count; tries++ {
			text, err := kind.draw()
			if err != nil {
				return nil, err
			}
			q := literalQuery(kind.name, text)
			counts, err := harness.Get[api.Counts](ctx, tine.URL, "count", url.Values{"q": {q.Tine}})
			if err != nil {
				return nil, err
			}
			if totalLines(counts) <= maxDrawnLines {
				queries = append(queries, q)
			}
		}
	}
	return slices.DeleteFunc(queries, func(q query) bool { return !q.selectedBy(b.selected) }), nil
}

func literalQuery(kind, text string) query {
	q := query{Kind: kind, Tine: text, Zoekt: "content:" + strconv.Quote(regexp.QuoteMeta(text))}
	if strings.Contains(text, " ") {
		q.Tine = `"` + text + `"`
	}
	return q
}
