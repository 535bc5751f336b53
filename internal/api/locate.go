package api

// The limits of a LocateRequest.
const (
	MaxLocateText = 256 << 10
	MaxPlaces     = 256
)

// A LocateRequest asks which indexed files a tool's output is about.
type LocateRequest struct {
	At
	Text    string `query:"text" json:"text" required:"true" doc:"Diagnostics, an assertion failure, a stack trace, a place or a file's name, of at most 256 KiB." example:"UNREACHABLE executed at /src/llvm-14/llvm/lib/IR/Value.cpp:501!"`
	Prefer  string `query:"prefer" json:"prefer,omitempty" doc:"The repo to choose if the text names none. By default, the last by name."`
	Filter  string `query:"filter" json:"filter,omitempty" doc:"A query of repo: filters that narrows the repos." example:"repo:llvm-*"`
	Limit   int    `query:"limit" json:"limit,omitempty" doc:"Files for each place: 10 by default, at most 1000."`
	Skip    int    `query:"skip" json:"skip,omitempty" doc:"Leave out this many of each place's first files."`
	Partial bool   `query:"partial" json:"partial,omitempty" doc:"Answer even if some slices cannot be searched, and flag the answer."`
}

// Places are the distinct places of a text, in its order.
type Places struct {
	Places []Place `json:"places"`
	More   int     `json:"more,omitempty" doc:"How many places came after the first 256, and were not looked up."`
	Coverage
}

// Likeliest returns the place to look at first, or nil if none leads anywhere.
func (p *Places) Likeliest() *Place {
	for i := range p.Places {
		if p.Places[i].Likely {
			return &p.Places[i]
		}
	}
	return nil
}

// A Place is a position as the text gives it, with the files that it may mean.
type Place struct {
	Kind     string      `json:"kind" enum:"plain,assertion,error,warning,frame" doc:"What printed it. A note counts as a warning."`
	Path     string      `json:"path,omitempty" doc:"The path as it was printed. A frame without debug information has none."`
	Line     int         `json:"line,omitempty"`
	Column   int         `json:"column,omitempty"`
	Function string      `json:"function,omitempty" doc:"For a frame, and some assertions: its function."`
	Repo     string      `json:"repo,omitempty" doc:"The repo that the text names, or else the preferred one."`
	Files    []PlaceFile `json:"files"`
	Total    int         `json:"total" doc:"How many files there are, whatever limit and skip say."`
	Note     string      `json:"note,omitempty" doc:"Why there is no file, or why these files may not be the one that was meant."`
	Likely   bool        `json:"likely,omitempty" doc:"Set on the place to look at first: an assertion, an error, or the top frame below the crash handlers."`
}

// IsCertain reports whether a place leads to one file, or to a function that is defined.
func (p *Place) IsCertain() bool { return p.Note == "" && p.Total <= 1 }

// A PlaceFile is a path that a place may mean.
type PlaceFile struct {
	FilePath
	Repo  string   `json:"repo" doc:"The repo to open it in." example:"llvm-14"`
	Repos []string `json:"repos" doc:"The repos that have the path, sorted." example:"debian-14,llvm-14"`
	Text  string   `json:"text,omitempty" doc:"The start of the line, if this is the place's only file."`
}
