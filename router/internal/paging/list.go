package paging

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/cluster/wire"
)

const (
	// maxListBytes ends a page of a list whose entries are long.
	maxListBytes = 16 << 20
	// entryBytes is about what the JSON of an entry takes besides its names.
	entryBytes = 150
)

// A List is the page that a request asks for, of a list that usually needs only one.
type List struct {
	// At is the generation to ask.
	At    api.At
	Limit int
	// Last is the key that the cursor holds, or zero for the first page.
	Last wire.Key

	hash QueryHash
}

// NewList reads the paging of a request. A page has at most maxLimit entries, whatever it asks for.
func NewList(hash QueryHash, at api.At, asked api.ListPaging, maxLimit int) (*List, error) {
	if asked.Limit < 0 {
		return nil, api.Errorf(api.BadRequest, "limit is %d, and cannot be negative", asked.Limit)
	}
	at, after, err := hash.Resume(at, asked.Cursor)
	l := &List{At: at, Limit: min(cmp.Or(asked.Limit, maxLimit), maxLimit), hash: hash}
	if after != nil {
		l.Last = after.Key
	}
	return l, err
}

// Next returns the cursor of the page after a key.
func (l *List) Next(generation uint64, last wire.Key) string { return l.hash.Cursor(generation, last) }

// Offset returns the number that NextAt put in the cursor, or zero for the first page.
func (l *List) Offset() int { return ParseOffset(l.Last.Path) }

// NextAt returns the cursor of the page that starts at an offset. A partial answer has none.
func (l *List) NextAt(coverage api.Coverage, offset int) string {
	if !coverage.Complete {
		return ""
	}
	return l.Next(coverage.Generation, wire.Key{Path: strconv.Itoa(offset)})
}

// ParseOffset reads a number from a cursor. Anyone can make a cursor, so it may be past the end, but never negative.
func ParseOffset(text string) int {
	offset, _ := strconv.ParseUint(text, 10, 31)
	return int(offset)
}

// Fit returns how many of some entries the page has room for: at least one, if there is one.
// Size gives the bytes of the names in an entry.
func (l *List) Fit(count int, size func(i int) int) int {
	room := maxListBytes
	for i := range min(count, l.Limit) {
		if room -= entryBytes + size(i); room < 0 && i > 0 {
			return i
		}
	}
	return min(count, l.Limit)
}

// NewRepoList is NewList for the list of repos.
func NewRepoList(request *api.ReposRequest) (*List, error) {
	return NewList(HashQuery("repos"), request.At, request.ListPaging, api.MaxPageEntries)
}

// CutRepos keeps the page's part of some repos, which are sorted by name. It sets Next if it leaves any for later.
func (l *List) CutRepos(answer *api.Repos) {
	answer.Repos = slices.DeleteFunc(answer.Repos, func(repo api.Repo) bool { return repo.Name <= l.Last.Repo })
	if len(answer.Repos) > l.Limit {
		answer.Repos = answer.Repos[:l.Limit]
		answer.Next = l.Next(answer.Generation, wire.Key{Repo: answer.Repos[l.Limit-1].Name})
	}
}

// FirstPart copies as much of a text as fits in some bytes. It ends with a line if it can, and else with a character.
func FirstPart(text []byte, room int) string {
	if len(text) <= room {
		return string(text)
	}
	if end := bytes.LastIndexByte(text[:room], '\n'); end >= 0 {
		return string(text[:end+1])
	}
	for back := 1; back < utf8.UTFMax && room > 0 && !utf8.RuneStart(text[room]); back++ {
		room--
	}
	return string(text[:room])
}
