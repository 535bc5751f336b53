package syntax

import "fmt"

// A Source is a file at one place in a program.
type Source struct {
	*File
	Path string
	// Included has what the file's includes stand for, by the offset of each. It lacks those that were not found.
	Included map[int]*Source
}

// A Pos is a place in a program. The zero Pos is nowhere.
type Pos struct {
	Source *Source
	Offset int
}

// Path returns the path of the file.
func (p Pos) Path() string {
	if p.Source == nil {
		return ""
	}
	return p.Source.Path
}

// Position returns the line and the column, both from 1.
func (p Pos) Position() (line, column int) {
	if p.Source == nil {
		return 0, 0
	}
	return p.Source.Position(p.Offset)
}

// String returns PATH:LINE.
func (p Pos) String() string {
	line, _ := p.Position()
	return fmt.Sprintf("%s:%d", p.Path(), line)
}

// A LimitError says where a program became too large or too deep to follow.
type LimitError struct {
	Pos    Pos
	Reason string
}

func (e *LimitError) Error() string { return fmt.Sprintf("%s: %s", e.Pos, e.Reason) }
