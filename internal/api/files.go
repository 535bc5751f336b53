package api

import (
	"context"
	"time"
)

// A FileRequest asks for a file's original bytes or, with From or To, for some lines of its text.
type FileRequest struct {
	At
	Repo string `query:"repo" json:"repo" required:"true" doc:"The name of a repo." example:"llvm-14"`
	Path string `query:"path" json:"path" required:"true" doc:"The whole path of a file." example:"llvm/lib/IR/Value.cpp"`
	From int    `query:"from" json:"from,omitempty" doc:"The first line, from 1." example:"120"`
	To   int    `query:"to" json:"to,omitempty" doc:"The last line. By default, the end of the file." example:"160"`
	// InParts is for a caller in the router's process that follows Content.Rest.
	InParts bool `json:"-"`
	// Clip is for a caller in the router's process that shows only some of a long line.
	Clip *Clip `json:"-"`
}

// A Clip keeps some Bytes of each line: the first ones or, of one Line, those around its Byte, counted from 0.
type Clip struct{ Bytes, Line, Byte int }

// Clipped counts the bytes of a line that a Clip has left out.
type Clipped struct{ Before, After int }

// Content is a file, or the lines of it that were asked for.
type Content struct {
	Version
	Bytes      []byte
	Generation uint64
	// IsOriginal says that these are the file's own bytes, so that all parts together have its Size.
	IsOriginal bool `json:"-"`
	// Clipped has the lines that were shortened, by number. A shard of an older release sends them whole.
	Clipped map[int]Clipped `json:"-"`
	// Rest, if set, fetches the part that follows Bytes.
	Rest func(context.Context) (*Content, error) `json:"-"`
}

// A VersionsRequest asks for the files whose path ends in Path, across repos.
type VersionsRequest struct {
	At
	ListPaging
	Path   string `query:"path" json:"path" required:"true" doc:"A path, or its last parts." example:"IR/Value.cpp"`
	Exact  bool   `query:"exact" json:"exact,omitempty" doc:"Only the files whose whole path is this one."`
	Filter string `query:"filter" json:"filter,omitempty" doc:"A query of filters that narrows the repos and files." example:"repo:llvm-* -is:test"`
}

// Versions lists files by path, then by their first repo.
type Versions struct {
	Files []Version `json:"files"`
	Continuation
	Generation uint64 `json:"generation"`
}

// A Version is one path with one content, and the repos that have it.
type Version struct {
	FilePath
	Repos     []string `json:"repos" doc:"The repos that have it, sorted." example:"debian-14,llvm-14"`
	SHA256    string   `json:"sha256" doc:"The hash of its content."`
	Language  string   `json:"language"`
	Generated bool     `json:"generated"`
	Size      int64    `json:"size" doc:"In bytes."`
	Lines     int      `json:"lines"`
	Skipped   string   `json:"skipped,omitempty" doc:"Why its content is not indexed."`
}

// A TreeRequest asks for the entries of a directory. An empty path is the root.
type TreeRequest struct {
	At
	ListPaging
	Repo string `query:"repo" json:"repo" required:"true" doc:"The name of a repo." example:"llvm-14"`
	Path string `query:"path" json:"path,omitempty" doc:"A directory. By default, the root." example:"llvm/lib"`
	// Partial is for a caller in the router's process that says which slices are Missing.
	Partial bool `json:"-"`
}

// Tree lists a directory: its directories, then its files, each by name.
type Tree struct {
	Entries []TreeEntry `json:"entries"`
	Continuation
	Generation uint64 `json:"generation"`
	Missing    []int  `json:"-"`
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
	Type     string `json:"type" enum:"file,directory"`
	Size     int64  `json:"size"`
	Language string `json:"language,omitempty"`
	Skipped  string `json:"skipped,omitempty" doc:"Why its content is not indexed."`
}

// A ReposRequest asks for the repos that the caller may see.
type ReposRequest struct {
	At
	ListPaging
}

// Repos lists repos by name.
type Repos struct {
	Repos []Repo `json:"repos"`
	Continuation
	Generation uint64 `json:"generation"`
}

// A Repo is an indexed tree.
type Repo struct {
	Name      string    `json:"name" example:"llvm-14"`
	Revision  string    `json:"revision" doc:"The git commit, if it came from one."`
	IndexedAt time.Time `json:"indexed_at"`
	Files     int       `json:"files" doc:"All its files, skipped ones too." example:"121000"`
	Skipped   int       `json:"skipped" doc:"Files whose content is not indexed."`
	Bytes     int64     `json:"bytes"`
	Link      string    `json:"link,omitempty" doc:"A template for the code host, with {path}, {line} and {revision}."`
	LinkRoot  string    `json:"link_root,omitempty" doc:"The folder that is the root on the code host, and so is not part of {path}."`
	Unlinked  []string  `json:"unlinked,omitempty" doc:"The folders of overlays, which the code host does not have."`
	Error     string    `json:"error,omitempty" doc:"Why the last sync failed."`
}

// A SkippedRequest asks which of a repo's files have no indexed content.
type SkippedRequest struct {
	At
	ListPaging
	Repo string `query:"repo" json:"repo" required:"true" doc:"The name of a repo." example:"llvm-14"`
}

// Skipped lists files by path.
type Skipped struct {
	Files    []SkippedFile `json:"files"`
	Warnings []FileWarning `json:"warnings,omitempty" doc:"Files that are indexed, but not as their authors may expect."`
	Continuation
	Generation uint64 `json:"generation"`
}

// A FileWarning is about a file whose content is indexed.
type FileWarning struct {
	FilePath
	Reason string `json:"reason" doc:"What is unusual about the file, such as lines that end in CR alone."`
}

// A SkippedFile can be found by its path, but not by its content.
type SkippedFile struct {
	FilePath
	Reason string `json:"reason" doc:"Why its content is not indexed."`
}
