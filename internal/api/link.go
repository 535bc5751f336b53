package api

// A LinkRequest asks for the address of a place on a repo's code host.
type LinkRequest struct {
	At
	Repo   string `query:"repo" json:"repo" required:"true" doc:"The name of a repo." example:"llvm-14"`
	Path   string `query:"path" json:"path,omitempty" doc:"A file or a directory. By default, the root." example:"llvm/lib/IR/Value.cpp"`
	From   int    `query:"from" json:"from,omitempty" doc:"A line of the file, from 1." example:"120"`
	To     int    `query:"to" json:"to,omitempty" doc:"With from: the last line of a range." example:"160"`
	Commit string `query:"commit" json:"commit,omitempty" doc:"In place of path: a commit's hash, or at least its first 7 digits."`
}

// A Link leads to a place on a code host.
type Link struct {
	URL        string `json:"url,omitempty" doc:"Absent if the repo's code host is not known, or does not have the place."`
	Generation uint64 `json:"generation"`
}

// NoLink explains a Link without a URL.
const NoLink = "no code host is known for this place; the key link in a sync file can name one"
