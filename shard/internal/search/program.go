package search

import (
	"errors"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/lang/symbol"
	"github.com/tine-search/tine/internal/query"
	"github.com/tine-search/tine/internal/storage/gram"
	"github.com/tine-search/tine/posting"
	"github.com/tine-search/tine/shard/internal/job"
	"github.com/tine-search/tine/shard/internal/match"
)

// A program is a compiled query. It is shared by the job's workers.
type program struct {
	// filter has the filters that apply to the whole query and depend on the row alone.
	filter job.Filter
	// paths admits the trigrams of every path that passes the filters.
	paths posting.Plan
	root  *node
	terms []*term
	// splits are the sets of repos that repo: filters inside the root select.
	splits []*roaring.Bitmap
	// notIn are the repos that a line must be new against.
	notIn []uint32
	// rankNames are the names whose definitions rank first.
	rankNames []rankName
	effort    effort
}

// A node is a condition on a file in a repo. Negation is pushed down to the leaves, which have just one field set.
// A node with none is an AND of subs or, if anyOf is set, an OR.
type node struct {
	subs  []*node
	anyOf bool

	negated bool
	term    *term
	filter  job.Filter
	repos   *roaring.Bitmap
}

type termKind uint8

const (
	// A chunkTerm is matched chunk by chunk. The other kinds find their locations in a whole file at once.
	chunkTerm termKind = iota
	// A multilineTerm is a pattern that can span lines.
	multilineTerm
	// A definitionTerm is def:, which the outline matches.
	definitionTerm
	// A resolvedTerm is a ref: whose hits the router has resolved.
	resolvedTerm
	// An addedLinesTerm matches every line that notin: leaves.
	addedLinesTerm
)

// A term is something that matches at places in a file.
type term struct {
	index   int
	kind    termKind
	matcher *match.Matcher
	in      query.Regions
	plan    chunkPlan
	// name is a symbol's, as the user qualified it, and bareName its last component.
	name, bareName string
	hits           map[fileKey][]wire.ResolvedHits
}

type fileKey struct {
	path string
	blob wire.Hash
}

// compiler builds a program.
type compiler struct {
	program
	job      *searchJob
	resolved map[string][]wire.ResolvedHits
	err      error
	// positive says that some term gives lines.
	positive bool
}

// compileQuestion parses and compiles a request's query.
func (j *searchJob) compileQuestion(q *wire.Question) (*program, error) {
	parsed, err := job.ParseQuery(q.Query)
	if err != nil {
		return nil, err
	}
	return j.compile(parsed, q)
}

// compile prepares a query. The router has already applied the filters that name only repos.
func (j *searchJob) compile(parsed *query.Query, q *wire.Question) (*program, error) {
	c := compiler{job: j, resolved: q.Resolved}
	c.program = program{filter: job.FilterOf(parsed), root: new(node), notIn: q.NotIn}
	for _, filter := range parsed.Filters {
		if ofRepos, ofRows := query.DependsOn(filter); ofRepos && ofRows {
			c.root.subs = append(c.root.subs, c.node(filter, false))
		}
	}
	c.paths = pathPlan(parsed.Filters)
	if parsed.Expr != nil {
		c.root.subs = append(c.root.subs, c.node(parsed.Expr, false))
	}
	if len(q.NotIn) > 0 && !c.positive {
		c.root.subs = append(c.root.subs, c.leaf(&term{kind: addedLinesTerm}, false))
	}
	if len(c.root.subs) == 1 {
		c.root = c.root.subs[0]
	}
	if c.err != nil {
		return nil, api.Errorf(api.BadQuery, "%v", c.err)
	}
	for _, t := range c.terms {
		if t.matcher != nil {
			t.matcher.ShareMemory(len(c.terms))
		}
	}
	return &c.program, nil
}

func (c *compiler) node(expr query.Expr, negated bool) *node {
	switch e := expr.(type) {
	case query.And:
		return c.branch(e, negated, negated)
	case query.Or:
		return c.branch(e, !negated, negated)
	case *query.Not:
		return c.node(e.Of, !negated)
	case *query.Text:
		if !negated && !e.IsRegexp {
			c.rankByLastWord(e.Pattern, e.FoldCase)
		}
		return c.leaf(c.textTerm(e), negated)
	case *query.Symbol:
		t := c.symbolTerm(e)
		if !negated {
			c.rankBy(t.bareName, false)
		}
		return c.leaf(t, negated)
	case *query.Repo:
		repos := roaring.New()
		for _, repo := range c.job.Generation.Repos {
			if e.Match(repo.Name) {
				repos.Add(repo.ID)
			}
		}
		c.splits = append(c.splits, repos)
		return &node{repos: repos, negated: negated}
	default:
		return &node{filter: job.Filter{expr}, negated: negated}
	}
}

func (c *compiler) branch(parts []query.Expr, anyOf, negated bool) *node {
	n := &node{anyOf: anyOf}
	for _, part := range parts {
		n.subs = append(n.subs, c.node(part, negated))
	}
	slices.SortStableFunc(n.subs, func(a, b *node) int { return a.cost() - b.cost() })
	return n
}

// cost puts what needs no reading first. A negated term is last, because it must read every candidate chunk.
func (n *node) cost() int {
	switch {
	case n.filter != nil || n.repos != nil:
		return 0
	case n.negated:
		return 2
	}
	return 1
}

func (c *compiler) leaf(t *term, negated bool) *node {
	t.index = len(c.terms)
	c.terms = append(c.terms, t)
	c.positive = c.positive || !negated
	return &node{term: t, negated: negated}
}

func (c *compiler) textTerm(text *query.Text) *term {
	matcher, err := match.Compile(text)
	if err != nil {
		c.err = errors.Join(c.err, err)
		return new(term)
	}
	t := &term{matcher: matcher, in: text.In}
	t.plan.trigrams = func() (posting.Plan, error) { return matcher.Plan(), nil }
	if matcher.Multiline() {
		t.kind = multilineTerm
		return t
	}
	words, between := matcher.WordPlan()
	t.plan.words = newWordPlan(words)
	t.plan.between = between
	t.plan.asciiFolds = matcher.HasASCIIFolds()
	if text.Word && !text.IsRegexp && !text.FoldCase {
		for start, end := range gram.Words(text.Pattern) {
			t.plan.identifiers = posting.And(t.plan.identifiers, posting.Key(gram.Identifier(text.Pattern[start:end])))
		}
	}
	return t
}

func (c *compiler) symbolTerm(s *query.Symbol) *term {
	_, bareName := symbol.Split(s.Name)
	hits, resolved := c.resolved[s.Name]
	t := &term{kind: definitionTerm}
	switch {
	case s.DefinitionsOnly:
	case resolved:
		t = &term{kind: resolvedTerm, hits: make(map[fileKey][]wire.ResolvedHits)}
		for _, hit := range hits {
			key := fileKey{hit.Path, hit.Blob}
			t.hits[key] = append(t.hits[key], hit)
		}
	default:
		t = c.textTerm(&query.Text{Pattern: bareName, Word: true, In: query.InCode})
	}
	t.name = s.Name
	t.bareName = bareName
	return t
}
