package api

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

// Paging shapes a page. A zero field takes its default.
type Paging struct {
	Limit     int
	Lines     int
	AfterLine int
	Context   int
	Sort      string
	MaxBytes  int
	Cursor    string
	Partial   bool
}

// A SearchRequest asks for the files that match a query.
type SearchRequest struct {
	At
	Paging
	Query   string
	Literal bool
	Filter  string
}

// Coverage says what an answer stands on.
type Coverage struct {
	Complete   bool   `json:"complete"`
	Missing    []int  `json:"missing"`
	Generation uint64 `json:"generation"`
}

// A Page is some of the entries of an answer, best first.
type Page struct {
	Query      string   `json:"query"`
	Files      []File   `json:"files"`
	Symbols    []Symbol `json:"symbols,omitzero"`
	Unresolved []string `json:"unresolved,omitzero"`
	Next       string   `json:"next,omitempty"`
	Coverage
	Stats Stats `json:"stats"`
}

// Stats count the work behind an answer.
type Stats struct {
	Candidates int64   `json:"candidates"`
	BytesRead  int64   `json:"bytes_read"`
	ListsRead  int64   `json:"lists_read"`
	TookMS     float64 `json:"took_ms"`
}

// FilePath is a path for JSON, which cannot hold one that is not UTF-8.
type FilePath struct {
	Path       string `json:"path"`
	PathBase64 []byte `json:"path_base64,omitempty"`
}

// A File is one path, one content and one set of lines, with the repos that have them.
type File struct {
	FilePath
	Repos     []string `json:"repos"`
	Language  string   `json:"language"`
	Generated bool     `json:"generated"`
	Lines     []Line   `json:"lines"`
	MoreLines bool     `json:"more_lines"`
}

// A Line matches, or is context around one that does.
type Line struct {
	Line       int      `json:"line"`
	Text       string   `json:"text"`
	Ranges     [][2]int `json:"ranges"`
	Offset     int      `json:"offset,omitempty"`
	Context    bool     `json:"context,omitempty"`
	Role       string   `json:"role,omitempty"`
	Kind       string   `json:"kind,omitempty"`
	Symbol     *int     `json:"symbol,omitempty"`
	Confidence string   `json:"confidence,omitempty"`
	In         string   `json:"in,omitempty"`
}

// A CountRequest asks how much of each repo matches a query.
type CountRequest struct {
	At
	Query   string
	Literal bool
	Filter  string
	Partial bool
}

// Counts has a row for every selected repo.
type Counts struct {
	Query string      `json:"query"`
	Repos []RepoCount `json:"repos"`
	Coverage
	Stats Stats `json:"stats"`
}

// RepoCount is one repo's share of an answer.
type RepoCount struct {
	Repo     string `json:"repo"`
	Searched int    `json:"searched"`
	Files    int    `json:"files"`
	Lines    int    `json:"lines"`
}
