package spelling

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/lang/profile"
	"github.com/tine-search/tine/internal/lang/tablegen/eval"
	"github.com/tine-search/tine/internal/lru"
	"github.com/tine-search/tine/internal/query"
	"github.com/tine-search/tine/router/internal/xref/solve"
	"github.com/tine-search/tine/router/internal/xref/tablegen/program"
)

// A Source searches the selected repos of one generation.
type Source interface {
	// FilesMatching returns the files that a query finds, by path.
	FilesMatching(ctx context.Context, q *query.Query) ([]*solve.File, error)
	// RecordsFolding returns the names of the TableGen records that equal a name in any case.
	RecordsFolding(ctx context.Context, name string) ([]string, error)
	// Complete reports whether every slice has answered so far.
	Complete() bool
}

// The bounds of a Cache in bytes, and what a file in a list is taken to need.
const (
	tableCacheBytes  = 128 << 20
	searchCacheBytes = 16 << 20
	fileBytes        = 300
)

// A Cache keeps what requests share. It is safe for concurrent use.
type Cache struct {
	// tables are keyed by content, so they outlive generations. Only a caller who can see the files knows the key.
	tables      *lru.Cache[tableKey, *table]
	diagnostics *lru.Cache[wire.Hash, *diagnosticTable]
	searches    *lru.Cache[searchKey, []*solve.File]
}

type tableKey struct {
	program wire.Hash
	rule    *profile.RecordRule
}

type searchKey struct {
	selection wire.Hash
	query     string
}

// NewCache returns an empty cache.
func NewCache() *Cache {
	return &Cache{
		tables:      lru.New[tableKey, *table](lru.Fit(tableCacheBytes)),
		diagnostics: lru.New[wire.Hash, *diagnosticTable](lru.Fit(tableCacheBytes / 2)),
		searches:    lru.New[searchKey, []*solve.File](lru.Fit(searchCacheBytes)),
	}
}

// A Finder serves one request. It is not safe for concurrent use.
type Finder struct {
	Index    *solve.Index
	Programs *program.Loader
	Source   Source
	Cache    *Cache
	// Selection identifies the source's generation and repos.
	Selection wire.Hash
}

// Find returns the tables that may have some words in some repos.
func (f *Finder) Find(ctx context.Context, words []Word, repos *roaring.Bitmap) (Tables, error) {
	var tables Tables
	for _, rule := range profile.RecordRules {
		terms := anyOf(recordSearches(rule, words))
		if terms == nil {
			continue
		}
		found, err := f.recordTables(ctx, rule, terms, repos)
		if err != nil {
			return nil, err
		}
		tables = append(tables, found...)
	}
	found, err := f.registrationTables(ctx, words, repos)
	return append(tables, found...), err
}

// FindIn returns the tables of the records in a TableGen file.
func (f *Finder) FindIn(ctx context.Context, path string, repos *roaring.Bitmap) (Tables, error) {
	// Most files have no record with another spelling, and one search shows that.
	var markers [][]string
	for _, rule := range profile.RecordRules {
		markers = append(markers, rule.Markers)
	}
	files, err := f.search(ctx, &query.Query{Filters: query.And{pathFilter(path)}, Expr: anyOf(markers)}, repos)
	if err != nil || len(files) == 0 {
		return nil, err
	}
	programs, err := f.programsOf(ctx, files, repos)
	if err != nil {
		return nil, err
	}
	var tables Tables
	for _, rule := range profile.RecordRules {
		found, err := f.bind(ctx, rule, programs)
		if err != nil {
			return nil, err
		}
		tables = append(tables, found...)
	}
	return tables, nil
}

func pathFilter(path string) query.Expr {
	return &query.Path{Pattern: query.Pattern{Source: strings.TrimPrefix(query.ExactPath(path), "path:")}}
}

// recordSearches returns, for each search of a rule that is for one of the words, all that a file must match.
func recordSearches(rule *profile.RecordRule, words []Word) (searches [][]string) {
	for _, search := range rule.Searches {
		for _, word := range words {
			if word.Notation != search.Notation {
				continue
			}
			if key := keyOf(search.Key, word); key != nil {
				searches = append(searches, slices.Concat(withKey(search.Terms, key), rule.Markers))
			}
		}
	}
	return searches
}

// maxKeyBytes is longer than any name that is searched for. It keeps a query within its limits.
const maxKeyBytes = 200

// keyOf returns the match of a pattern in a word, with its groups. It returns nil for one that no file could define.
func keyOf(pattern *regexp.Regexp, word Word) []string {
	groups := pattern.FindStringSubmatch(word.Text)
	if len(groups) > 1 && (len(groups[1]) > maxKeyBytes || len(groups[len(groups)-1]) > maxKeyBytes) {
		return nil
	}
	if len(groups) > 1 && (!utf8.ValidString(groups[1]) || strings.ContainsFunc(groups[1], unicode.IsControl)) {
		return nil
	}
	return groups
}

// withKey puts the groups of a match, as literal text, in the place of $1 and $2.
func withKey(terms, groups []string) []string {
	var pairs []string
	for i, name := range []string{"$1", "$2"}[:min(len(groups)-1, 2)] {
		pairs = append(pairs, name, regexp.QuoteMeta(groups[i+1]))
	}
	replacer := strings.NewReplacer(pairs...)
	filled := make([]string, len(terms))
	for i, term := range terms {
		filled[i] = replacer.Replace(term)
	}
	return filled
}

func patterns(sources []string) []query.Expr {
	terms := make([]query.Expr, len(sources))
	for i, source := range sources {
		terms[i] = query.Regexp(source)
	}
	return terms
}

// anyOf returns a query for the files that match all the patterns of any search, or nil if there is none.
func anyOf(searches [][]string) query.Expr {
	var either []query.Expr
	for _, search := range slices.CompactFunc(searches, slices.Equal) {
		either = append(either, query.AllOf(patterns(search)...))
	}
	return query.AnyOf(either...)
}

func filters(language string, inTests bool) query.And {
	all := query.And{&query.Lang{Name: language}}
	if !inTests {
		all = append(all, &query.Not{Of: &query.Is{Trait: query.Test}})
	}
	return all
}

// search returns the files that a query finds and that any of some repos has.
func (f *Finder) search(ctx context.Context, q *query.Query, repos *roaring.Bitmap) ([]*solve.File, error) {
	key := searchKey{f.Selection, q.String()}
	files, isCached := f.Cache.searches.Get(key)
	if !isCached {
		var err error
		if files, err = f.Source.FilesMatching(ctx, q); err != nil {
			return nil, err
		}
		if f.Source.Complete() {
			f.Cache.searches.Add(key, files, len(key.query)+fileBytes*(1+len(files)))
		}
	}
	isElsewhere := func(file *solve.File) bool { return !file.Repos.Intersects(repos) }
	return slices.DeleteFunc(slices.Clone(files), isElsewhere), nil
}

// programsOf returns the programs that some files are part of.
func (f *Finder) programsOf(
	ctx context.Context, files []*solve.File, repos *roaring.Bitmap,
) (programs []program.Loaded, _ error) {
	for _, file := range files {
		wanted := roaring.And(file.Repos, repos)
		for i := range programs {
			if programs[i].File(file.Path) != nil {
				wanted.AndNot(programs[i].Repos)
			}
		}
		if wanted.IsEmpty() {
			continue
		}
		loaded, err := f.Programs.Containing(ctx, file.Path, wanted)
		if err != nil {
			return nil, err
		}
		programs = append(programs, loaded...)
	}
	return programs, nil
}

func (f *Finder) searchPrograms(
	ctx context.Context, rule *profile.RecordRule, terms query.Expr, repos *roaring.Bitmap,
) ([]program.Loaded, error) {
	files, err := f.search(ctx, &query.Query{Filters: filters("TableGen", rule.InTests), Expr: terms}, repos)
	if err != nil {
		return nil, err
	}
	return f.programsOf(ctx, files, repos)
}

func (f *Finder) recordTables(
	ctx context.Context, rule *profile.RecordRule, terms query.Expr, repos *roaring.Bitmap,
) (Tables, error) {
	programs, err := f.searchPrograms(ctx, rule, terms, repos)
	if err != nil {
		return nil, err
	}
	return f.bind(ctx, rule, programs)
}

// bind returns the tables of a rule for some programs. The largest is first: clang's options before a small tool's.
func (f *Finder) bind(
	ctx context.Context, rule *profile.RecordRule, programs []program.Loaded,
) (Tables, error) {
	tables := make(Tables, len(programs))
	err := program.InParallel(ctx, len(programs), func(i int) error {
		p := &programs[i]
		key := tableKey{p.Key, rule}
		t, isCached := f.Cache.tables.Get(key)
		if !isCached {
			if err := p.Run(ctx, func(records *eval.Records) { t = recordTable(records, rule) }); err != nil {
				return err
			}
			f.Cache.tables.Add(key, t, entryBytes+t.bytes)
		}
		tables[i] = boundTable{table: t, repos: p.Repos, program: p}
		return nil
	})
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(tables, func(a, b boundTable) int { return b.items - a.items })
	return tables, nil
}

func (f *Finder) registrationTables(ctx context.Context, words []Word, repos *roaring.Bitmap) (Tables, error) {
	var searches [][]string
	for _, rule := range profile.Registrations {
		for _, word := range words {
			if key := keyOf(rule.Key, word); key != nil && word.Notation == rule.Notation {
				searches = append(searches, withKey(rule.Terms, key))
			}
		}
	}
	if searches == nil {
		return nil, nil
	}
	files, err := f.search(ctx, &query.Query{Filters: filters("C++", true), Expr: anyOf(searches)}, repos)
	if err != nil {
		return nil, err
	}
	jobs := make([]solve.Job[*table], len(files))
	for i, file := range files {
		parse := func(v *solve.View, _ int) *table { return registrations.Tree(v, file) }
		jobs[i] = solve.Job[*table]{Repos: roaring.And(file.Repos, repos), Steps: 1, Run: parse}
	}
	outcomes, err := solve.Solve(ctx, f.Index, jobs)
	var tables Tables
	for i, ofFile := range outcomes {
		tables = append(tables, boundTable{table: ofFile[0].Results[0], repos: ofFile[0].Repos, file: files[i]})
	}
	return tables, err
}
