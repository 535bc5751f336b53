package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tine-search/tine/bench/internal/harness"
	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/query"
)

const (
	// defaultFiles leaves out tests, which are most of LLVM's files and have few cross-references.
	defaultFiles = "path:* -is:test"
	// maxDraws bounds the search for a file that has a suitable symbol.
	maxDraws = 500
)

// A request is one GET of the API.
type request struct {
	kind, route string
	parameters  url.Values
}

// A sample is a symbol of a random file, and a random identifier inside that symbol.
type sample struct {
	random *rand.Rand
	// otherRepo is a repo to compare with. It differs from repo unless the store has only one.
	repo, otherRepo string
	path            string
	symbol          api.Symbol
	word            string
	line, column    int
}

// kinds lists the kinds of request. Each makes its parameters from a sample.
var kinds = []struct {
	name, route string
	parameters  func(*sample) url.Values
	// symbolKinds, if set, restricts the sample's symbol.
	symbolKinds []string
}{
	{"search", "search", (*sample).search, nil},
	{"count", "count", (*sample).count, nil},
	{"definition by name", "definition", (*sample).byName, nil},
	{"definition by place", "definition", (*sample).byPlace, nil},
	{"references by name", "references", (*sample).referencesByName, nil},
	{"references by place", "references", (*sample).referencesByPlace, nil},
	{"hierarchy", "hierarchy", (*sample).hierarchy, []string{"class", "struct", "method", "multiclass"}},
	{"outline", "outline", (*sample).outline, nil},
	{"compare", "compare", (*sample).compare, nil},
	{"diff", "diff", (*sample).diff, nil},
}

// drawRequests returns perKind requests of each kind. The same store and seed give the same requests.
func drawRequests(
	ctx context.Context, server string, random *rand.Rand, fileQuery string, perKind int,
) ([]request, error) {
	s := &sampler{server: server, random: random}
	if err := s.listFiles(ctx, fileQuery); err != nil {
		return nil, err
	}
	var requests []request
	for range perKind {
		for _, kind := range kinds {
			drawn, err := s.draw(ctx, kind.symbolKinds)
			if err != nil {
				return nil, fmt.Errorf("drawing a request for %s: %w", kind.name, err)
			}
			requests = append(requests, request{kind.name, kind.route, kind.parameters(drawn)})
		}
	}
	return requests, nil
}

// A sampler draws samples from the store of a running server.
type sampler struct {
	server string
	random *rand.Rand
	repos  []string
	files  []api.File
}

func (s *sampler) listFiles(ctx context.Context, fileQuery string) error {
	parameters := url.Values{"q": {fileQuery}, "sort": {"path"}}
	err := harness.Stream(ctx, s.server, "search", parameters, func(file *api.File) {
		if file.PathBase64 == nil {
			s.files = append(s.files, *file)
		}
	})
	if err != nil {
		return err
	}
	if len(s.files) == 0 {
		return fmt.Errorf("the query %q lists no files", fileQuery)
	}
	repos, err := harness.Get[api.Repos](ctx, s.server, "repos", nil)
	if err != nil {
		return err
	}
	for _, repo := range repos.Repos {
		s.repos = append(s.repos, repo.Name)
	}
	return nil
}

func (s *sampler) draw(ctx context.Context, symbolKinds []string) (*sample, error) {
	for range maxDraws {
		file := pick(s.random, s.files...)
		drawn := &sample{random: s.random, repo: pick(s.random, file.Repos...), path: file.Path}
		outline, err := harness.Get[api.Symbols](ctx, s.server, "outline", drawn.outline())
		if err != nil {
			return nil, err
		}
		symbols := slices.DeleteFunc(outline.Symbols, func(symbol api.Symbol) bool {
			return symbolKinds != nil && !slices.Contains(symbolKinds, symbol.Kind)
		})
		if len(symbols) == 0 {
			continue
		}
		drawn.symbol = pick(s.random, symbols...)
		drawn.otherRepo = s.otherRepo(drawn.repo)
		if found, err := s.drawWord(ctx, drawn); found || err != nil {
			return drawn, err
		}
	}
	return nil, fmt.Errorf("none of %d random files has a suitable symbol", maxDraws)
}

func (s *sampler) otherRepo(repo string) string {
	others := slices.DeleteFunc(slices.Clone(s.repos), func(name string) bool { return name == repo })
	if len(others) == 0 {
		return repo
	}
	return pick(s.random, others...)
}

// identifier matches names with a capital or an underscore, which leaves out keywords and most prose.
var identifier = regexp.MustCompile(`\b(?:[A-Z]\w{2,}|[a-z]\w*[A-Z_]\w+)`)

// drawWord picks an identifier on a random line of the sample's symbol, and reports whether that line has one.
func (s *sampler) drawWord(ctx context.Context, drawn *sample) (bool, error) {
	symbol := drawn.symbol
	drawn.line = symbol.Line + s.random.IntN(max(symbol.LastLine-symbol.Line, 0)+1)
	parameters := drawn.outline()
	parameters.Set("from", strconv.Itoa(drawn.line))
	parameters.Set("to", strconv.Itoa(drawn.line))
	var text strings.Builder
	address := harness.Route(s.server, "file", parameters)
	if _, err := harness.Fetch(ctx, http.MethodGet, address, nil, &text); err != nil {
		return false, err
	}
	matches := identifier.FindAllStringIndex(text.String(), -1)
	if len(matches) == 0 {
		return false, nil
	}
	match := pick(s.random, matches...)
	drawn.word = text.String()[match[0]:match[1]]
	drawn.column = match[0] + 1
	return true, nil
}

func pick[T any](random *rand.Rand, from ...T) T { return from[random.IntN(len(from))] }

// folderFilter selects the folder of the sample's file.
func (s *sample) folderFilter() string {
	folder, _ := path.Split(s.path)
	return "path:/^" + strings.ReplaceAll(regexp.QuoteMeta(folder), "/", `\/`) + "/"
}

// queryText returns a query of one of several forms.
func (s *sample) queryText() string {
	return pick(s.random,
		s.word,
		strings.ToLower(s.word),
		s.word+" word:yes",
		s.word+" in:comment",
		s.word+" NOT return -is:test",
		"def:"+s.word,
		"ref:"+s.word+" "+s.folderFilter(),
		`/\b`+s.word+`\w*\(/`,
		s.word+" "+query.ExactRepo(s.repo),
		s.word+" "+query.ExactRepo(s.repo)+` notin:"`+s.otherRepo+`"`,
	)
}

func (s *sample) search() url.Values {
	return url.Values{
		"q":       {s.queryText()},
		"sort":    {pick(s.random, "rank", "rank", "path")},
		"context": {pick(s.random, "0", "0", "2")},
	}
}

func (s *sample) count() url.Values { return url.Values{"q": {s.queryText()}} }

// byName asks for the symbol's qualified name or for a bare word, in all repos or in one.
func (s *sample) byName() url.Values {
	parameters := url.Values{"symbol": {pick(s.random, s.symbol.Name, s.symbol.Name, s.word)}}
	if s.random.IntN(3) == 0 {
		parameters.Set("repo", s.repo)
	}
	return parameters
}

func (s *sample) byPlace() url.Values {
	return url.Values{
		"repo":   {s.repo},
		"path":   {s.path},
		"line":   {strconv.Itoa(s.line)},
		"column": {strconv.Itoa(s.column)},
	}
}

func (s *sample) referencesByName() url.Values  { return s.withLimit(s.byName()) }
func (s *sample) referencesByPlace() url.Values { return s.withLimit(s.byPlace()) }

// withLimit often asks for a short page, so that many answers have a second one.
func (s *sample) withLimit(parameters url.Values) url.Values {
	parameters.Set("limit", pick(s.random, "2", "5", "50"))
	return parameters
}

// hierarchy asks about one repo, since a large hierarchy in all repos would be over the limit.
func (s *sample) hierarchy() url.Values {
	return url.Values{"symbol": {s.symbol.Name}, "repo": {s.repo}}
}

func (s *sample) outline() url.Values { return url.Values{"repo": {s.repo}, "path": {s.path}} }

func (s *sample) compare() url.Values {
	return pick(s.random, url.Values{"symbol": {s.symbol.Name}}, url.Values{"path": {s.path}})
}

func (s *sample) diff() url.Values {
	return url.Values{"base": {s.otherRepo}, "repo": {s.repo}, "filter": {s.folderFilter()}, "limit": {"10"}}
}
