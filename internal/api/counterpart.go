package api

// A CounterpartRequest asks where a repo has a file, or a line of it, that was read in another repo or generation.
type CounterpartRequest struct {
	At
	Repo string
	// From, FromRepo, Path and Line say what was read. Line may be zero.
	From           At
	FromRepo, Path string
	Line           int
}

// A Counterpart is a file, perhaps at another path, and a line of it if one was asked for.
type Counterpart struct {
	FilePath
	Line       int
	Match      LineMatch
	Generation uint64
}

// A LineMatch says how the line of a Counterpart relates to the one that was read.
type LineMatch int

// The values of a LineMatch.
const (
	// SameLine has the same bytes.
	SameLine LineMatch = iota
	// EditedLine is recognisably the same line, but its columns may differ.
	EditedLine
	// NearestLine is where the line would be. The file does not have it.
	NearestLine
	// UncomparedLine only has the same number, because a version is too large or has no text.
	UncomparedLine
)
