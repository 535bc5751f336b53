package api

import "time"

// A FileRequest asks for a file's original bytes or, with From or To, for some lines of its text.
type FileRequest struct {
	At
	Repo, Path string
	From, To   int
}

// Content is a file, or the lines of it that were asked for.
type Content struct {
	Version
	Bytes      []byte
	Generation uint64
}

// A VersionsRequest asks for the files whose path ends in Path, across repos.
type VersionsRequest struct {
	At
	Path   string
	Filter string
}

// Versions lists files by path, then by their first repo.
type Versions struct {
	Files      []Version `json:"files"`
	Generation uint64    `json:"generation"`
}

// A Version is one path with one content, and the repos that have it.
type Version struct {
	FilePath
	Repos     []string `json:"repos"`
	SHA256    string   `json:"sha256"`
	Language  string   `json:"language"`
	Generated bool     `json:"generated"`
	Size      int64    `json:"size"`
	Lines     int      `json:"lines"`
	Skipped   string   `json:"skipped,omitempty"`
}

// A TreeRequest asks for the entries of a directory. An empty path is the root.
type TreeRequest struct {
	At
	Repo, Path string
}

// Tree lists a directory: its directories, then its files, each by name.
type Tree struct {
	Entries    []TreeEntry `json:"entries"`
	Generation uint64      `json:"generation"`
}

// The values of TreeEntry.Type.
const (
	TypeFile      = "file"
	TypeDirectory = "directory"
)

// A TreeEntry is a file or a directory.
type TreeEntry struct {
	Name string `json:"name"`
	FilePath
	Type     string `json:"type"`
	Size     int64  `json:"size"`
	Language string `json:"language,omitempty"`
	Skipped  string `json:"skipped,omitempty"`
}

// Repos lists repos by name.
type Repos struct {
	Repos      []Repo `json:"repos"`
	Generation uint64 `json:"generation"`
}

// A Repo is an indexed tree.
type Repo struct {
	Name      string    `json:"name"`
	Revision  string    `json:"revision"`
	IndexedAt time.Time `json:"indexed_at"`
	Files     int       `json:"files"`
	Skipped   int       `json:"skipped"`
	Bytes     int64     `json:"bytes"`
	// Link is a template for the code host, with {path}, {line} and {revision}.
	Link string `json:"link,omitempty"`
	// Error is why the last sync failed.
	Error string `json:"error,omitempty"`
}

// A SkippedRequest asks which of a repo's files have no indexed content.
type SkippedRequest struct {
	At
	Repo string
}

// Skipped lists files by path.
type Skipped struct {
	Files      []SkippedFile `json:"files"`
	Generation uint64        `json:"generation"`
}

// A SkippedFile is findable by its path alone.
type SkippedFile struct {
	FilePath
	Reason string `json:"reason"`
}
