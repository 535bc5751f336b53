// Package source lists and reads the files of a directory or of a git revision.
package source

import "fmt"

// A Tree is the content of one repo, ready to be indexed.
type Tree struct {
	Name string
	// Revision is the commit, or empty for a plain directory.
	Revision string
	// Origin is set if Options.History was.
	Origin *Origin
	// RemoteRoot is the prefix under which the files of a URL appear, and Overlays has the prefixes of the overlays
	// that have one.
	RemoteRoot string
	Overlays   []string
	// Fingerprint is equal for two trees only if their files are. It is empty when that cannot be told cheaply.
	Fingerprint string
	// Files lists the tree, with slash-separated paths that are unique. The caller must not change the list.
	// It is not called for a repo whose fingerprint the store already has.
	Files func() ([]File, error)
	// Read appends a file's bytes to buf. It is safe for concurrent use. A *SkipError leaves out that
	// file's content; any other error ends the run.
	Read func(file *File, buf []byte) ([]byte, error)
	// Close releases the processes behind the tree.
	Close func() error
}

// MaxFileSize is the size of the largest file whose content is indexed.
const MaxFileSize = 256 << 20

// A File is one entry of a Tree.
type File struct {
	Path string
	// ObjectID is git's name for the content, as raw bytes, or empty. Content known by it is not read again.
	ObjectID string
	// Size is the length in bytes, or zero where only reading would tell.
	Size int64
	// Skip, if set, says why the file has no content to index.
	Skip Skip
	// origin tells Read which part of the tree has the file.
	origin uint16
}

// Skip is the reason why a file is findable by path alone. The values are stored.
type Skip uint8

// The reasons to skip a file's content.
const (
	NotSkipped Skip = iota
	Binary
	TooLarge
	Symlink
	Submodule
	Unreadable
	// Special is a socket, a pipe or a device.
	Special
	// The reasons from here on cannot be stored in format 1.

	// LFSPointer stands for content that Git LFS keeps elsewhere.
	LFSPointer
	// Missing is a file or folder of a commit whose object git lacks.
	Missing
	// NotCheckedOut is a file or folder that a sparse checkout leaves out.
	NotCheckedOut

	// LastSkip is the highest reason.
	LastSkip = NotCheckedOut
)

func (s Skip) String() string {
	return [...]string{
		Binary: "binary", TooLarge: "too large", Symlink: "symlink", Submodule: "submodule",
		Unreadable: "unreadable", Special: "special file", LFSPointer: "Git LFS pointer",
		Missing: "missing from git", NotCheckedOut: "not checked out",
	}[s]
}

// A SkipError is a reason to skip a file that only reading it showed.
type SkipError struct{ Reason Skip }

func (e *SkipError) Error() string { return e.Reason.String() }

// A RepoError is a failure that is due to one repo: indexing would have got further without it.
type RepoError struct {
	Repo  string
	Cause error
}

func (e *RepoError) Error() string { return fmt.Sprintf("repo %s: %v", e.Repo, e.Cause) }

func (e *RepoError) Unwrap() error { return e.Cause }
