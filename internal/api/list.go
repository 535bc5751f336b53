package api

// The sizes at which a list that is otherwise given whole comes in pages.
const (
	MaxPageSymbols = 50_000
	// MaxPageEntries is for paths and repos.
	MaxPageEntries = 10_000
)

// ListPaging sets the size and start of a page of a list that usually needs only one.
type ListPaging struct {
	Limit  int    `query:"limit" json:"limit,omitempty" doc:"Entries in a page. By default the whole list, unless it is very long."`
	Cursor string `query:"cursor" json:"cursor,omitempty" doc:"Continue after a page: its next value, with the same other parameters."`
}

// GetListPaging returns the ListPaging that a request embeds.
func (p *ListPaging) GetListPaging() *ListPaging { return p }

// A Continuation leads from a page of a list to the next.
type Continuation struct {
	Next string `json:"next,omitempty" doc:"The cursor of the next page. The last page has none."`
}

// GetNext returns the cursor of the Continuation that an answer embeds.
func (c Continuation) GetNext() string { return c.Next }
