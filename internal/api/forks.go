package api

// A CompareRequest asks how a definition or a file differs between repos.
type CompareRequest struct {
	At
	Symbol, Path string
	Filter       string
}

// A Comparison groups repos by their text of a definition or a file, the commonest first.
type Comparison struct {
	Variants []Variant `json:"variants"`
	Absent   []string  `json:"absent"`
	Coverage
}

// A Variant is one text, with its unified diff against the commonest.
type Variant struct {
	Repos []string `json:"repos"`
	FilePath
	Line int    `json:"line"`
	Text string `json:"text"`
	Diff string `json:"diff"`
}

// A DiffRequest asks what Repo changes against Base.
type DiffRequest struct {
	At
	Paging
	Base, Repo string
	Filter     string
}

// Diff is a page of changed files, by path.
type Diff struct {
	Files []FileDiff `json:"files"`
	Next  string     `json:"next,omitempty"`
	Coverage
}

// A FileDiff is one file's change, as a unified diff.
type FileDiff struct {
	FilePath
	Status string `json:"status"`
	Diff   string `json:"diff"`
}
