package api

import "slices"

// The defaults and limits of a page.
const (
	DefaultLimit = 50
	DefaultLines = 10
	MaxLimit     = 1000
	MaxLines     = 1000
	MaxContext   = 100
)

// The values of Paging.Sort.
const (
	SortRank = "rank"
	SortPath = "path"
)

// Paging sets the size, order and start of a page. A zero field takes its default.
type Paging struct {
	Limit     int    `query:"limit" json:"limit,omitempty" doc:"Files in a page: 50 by default, at most 1000." example:"20"`
	Lines     int    `query:"lines" json:"lines,omitempty" doc:"Matching lines for each file: 10 by default, at most 1000. It does not apply to a diff."`
	AfterLine int    `query:"after_line" json:"after_line,omitempty" doc:"Only lines after this one. With a path filter it continues a file."`
	Context   int    `query:"context" json:"context,omitempty" doc:"Lines to add before and after each match, at most 100. A diff has 3 by default."`
	Sort      string `query:"sort" json:"sort,omitempty" enum:"rank,path" doc:"The order of the files: rank (the default) or path. Diffs are always by path."`
	MaxBytes  int    `query:"max_bytes" json:"max_bytes,omitempty" doc:"End the page once it holds about this much text."`
	Cursor    string `query:"cursor" json:"cursor,omitempty" doc:"Continue after a page: its next value, with the same other parameters."`
	Partial   bool   `query:"partial" json:"partial,omitempty" doc:"Answer even if some slices cannot be searched, and flag the answer."`
}

// A SearchRequest asks for the files that match a query.
type SearchRequest struct {
	At
	Paging
	Query   string `query:"q" json:"q,omitempty" doc:"The query, of at most 8 KiB." example:"getSplatValue lang:c++"`
	Literal bool   `query:"literal" json:"literal,omitempty" doc:"Search for the whole query as literal text."`
	Filter  string `query:"filter" json:"filter,omitempty" doc:"A query of filters that narrows the repos and files." example:"repo:llvm-* -is:test"`
	// NoSuggestion is for a caller in the router's process that has no use for Page.Suggestion.
	NoSuggestion bool `json:"-"`
}

// Coverage says which generation a response comes from, and whether every slice was searched.
type Coverage struct {
	Complete   bool   `json:"complete" doc:"Whether every slice was searched." example:"true"`
	Missing    []int  `json:"missing" doc:"The slices that could not be searched."`
	Generation uint64 `json:"generation" doc:"The generation that the answer comes from." example:"7"`
}

// GetCoverage returns the Coverage that an answer embeds.
func (c Coverage) GetCoverage() Coverage { return c }

// A Page is some of the entries of an answer, best first.
type Page struct {
	Query       string   `json:"query" doc:"The query as it was understood." example:"MVT::v32i1"`
	Suggestion  string   `json:"suggestion,omitempty" doc:"If there is no hit: the q that was probably meant. It has hits with the same other parameters."`
	Files       []File   `json:"files"`
	Symbols     []Symbol `json:"symbols,omitzero" doc:"For references: the best 32 symbols, and any others that the lines name."`
	MoreSymbols int      `json:"more_symbols,omitempty" doc:"For references: how many other symbols there are. The definition route lists all."`
	Unresolved  []string `json:"unresolved,omitzero" doc:"For references: the selected repos that neither define nor declare it."`
	Next        string   `json:"next,omitempty" doc:"The cursor of the next page. The last page and a partial one have none."`
	Coverage
	Stats Stats `json:"stats"`
}

// Stats count the work behind an answer.
type Stats struct {
	Candidates int64   `json:"candidates" doc:"Candidates that the index could not rule out. The work counters are zero for a token that sees only some repos." example:"3"`
	BytesRead  int64   `json:"bytes_read" doc:"Bytes of text that were read." example:"11873"`
	ListsRead  int64   `json:"lists_read" doc:"Posting lists that were read." example:"4"`
	Units      int64   `json:"translation_units,omitempty" doc:"For references: C and C++ translation units that were analysed."`
	TookMS     float64 `json:"took_ms" doc:"Milliseconds in the router and the shards." example:"0.4"`
}

// A File is one path, one content and one set of lines, with the repos that have them.
type File struct {
	FilePath
	Repos     []string `json:"repos" doc:"The repos that have it, sorted." example:"debian-14,llvm-14"`
	Language  string   `json:"language" example:"C++"`
	Generated bool     `json:"generated"`
	Lines     []Line   `json:"lines"`
	MoreLines bool     `json:"more_lines" doc:"Whether later lines match too."`
}

// A Line matches, or is context around one that does.
type Line struct {
	Line       int      `json:"line" doc:"Its number, from 1." example:"219"`
	Text       string   `json:"text" doc:"The line without its end, or a window of a line over 2,000 bytes." example:"  case MVT::v32i1:"`
	Ranges     [][2]int `json:"ranges" doc:"The matches, as half-open byte offsets into text." example:"[[12, 17]]"`
	Offset     int      `json:"offset,omitempty" doc:"The byte of the line where the window starts."`
	Context    bool     `json:"context,omitempty" doc:"Set on a line that does not match itself."`
	Role       string   `json:"role,omitempty" doc:"definition, declaration, reference, derived or override." example:"reference"`
	Use        string   `json:"use,omitempty" doc:"For the role reference: call, write or read." example:"read"`
	Kind       string   `json:"kind,omitempty" doc:"The kind of what the line defines."`
	Symbol     *int     `json:"symbol,omitempty" doc:"An index into the symbols of the page."`
	Confidence string   `json:"confidence,omitempty" doc:"resolved (every step was certain) or name (a guess)." example:"resolved"`
	Reason     string   `json:"reason,omitempty" doc:"Why it is a guess."`
	In         string   `json:"in,omitempty" doc:"The enclosing definition." example:"llvm::EVT::getTypeForEVT"`
}

// A CountRequest asks how much of each repo matches a query.
type CountRequest struct {
	At
	Query   string `query:"q" json:"q,omitempty" doc:"The query, of at most 8 KiB." example:"getSplatValue lang:c++"`
	Literal bool   `query:"literal" json:"literal,omitempty" doc:"Search for the whole query as literal text."`
	Filter  string `query:"filter" json:"filter,omitempty" doc:"A query of filters that narrows the repos and files." example:"repo:llvm-* -is:test"`
	Partial bool   `query:"partial" json:"partial,omitempty" doc:"Answer even if some slices cannot be searched, and flag the answer."`
}

// Counts has a row for every selected repo.
type Counts struct {
	Query      string      `json:"query"`
	Suggestion string      `json:"suggestion,omitempty" doc:"If there is no hit: the q that was probably meant. It has hits with the same other parameters."`
	Repos      []RepoCount `json:"repos"`
	Coverage
	Stats Stats `json:"stats"`
}

// HasHits reports whether any file matches.
func (c *Counts) HasHits() bool {
	return slices.ContainsFunc(c.Repos, func(count RepoCount) bool { return count.Files > 0 })
}

// RepoCount is one repo's share of an answer.
type RepoCount struct {
	Repo     string `json:"repo" example:"llvm-14"`
	Searched int    `json:"searched" doc:"Files that pass the filters." example:"9120"`
	Files    int    `json:"files" doc:"Files that match." example:"12"`
	Lines    int    `json:"lines" doc:"Lines that match." example:"40"`
}
