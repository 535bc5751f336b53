package wire

import "github.com/tine-search/tine/internal/api"

// These bound the replies that cannot be resumed. A shard checks its own reply, and the router the sum of all,
// so a request fails or succeeds however the slices are spread. Nothing is ever truncated.
const (
	// MaxListedFiles bounds the files of a ListReply.
	MaxListedFiles = 500_000
	// MaxFoundSymbols bounds the symbols of a SymbolsReply.
	MaxFoundSymbols = 2_000_000
	// MaxNamedSymbols bounds those that have one name. A router takes over 2 KB to resolve each.
	MaxNamedSymbols = 200_000
	// SmallNamedSymbols and smallFoundSymbols are the limits of a small SymbolsRequest.
	// A router repeats one that passes them when it has memory to spare.
	SmallNamedSymbols = MaxNamedSymbols / 10
	smallFoundSymbols = MaxFoundSymbols / 10
)

// CheckListedFiles returns an over-limit error if count is over MaxListedFiles.
func CheckListedFiles(count int) error {
	if count <= MaxListedFiles {
		return nil
	}
	return api.Errorf(api.OverLimit,
		"the list passes the limit of %d files; search with path: instead, which has pages", MaxListedFiles)
}

// Limits returns the most symbols that the reply may have for one name, and in all.
func (r *SymbolsRequest) Limits() (named, found int) {
	if r.Small {
		return SmallNamedSymbols, smallFoundSymbols
	}
	return MaxNamedSymbols, MaxFoundSymbols
}

// CheckFound returns an over-limit error if the lookups have found too many symbols in all.
func (r *SymbolsRequest) CheckFound(count int) error {
	_, limit := r.Limits()
	if count <= limit {
		return nil
	}
	return api.Errorf(api.OverLimit,
		"the names to look up pass the limit of %d symbols; narrow the request with repo:", limit)
}

// CheckNamed returns an over-limit error if a lookup by name has found too many symbols.
func (r *SymbolsRequest) CheckNamed(lookup Lookup, count int) error {
	limit, _ := r.Limits()
	if count <= limit || lookup.Kind == LookupDerived {
		return nil
	}
	return api.Errorf(api.OverLimit,
		"the name %.200q passes the limit of %d symbols; narrow the request with repo:, or search for def: and the name",
		lookup.Name, limit)
}

// Size returns how many files or symbols of a reply count towards the limit on all replies to its request.
func (r *Reply) Size() (size int) {
	if r.List != nil {
		size += len(r.List.Files)
	}
	if r.Symbols != nil {
		for _, files := range r.Symbols.Found {
			size += CountSymbols(files)
		}
	}
	return size
}

// CheckSize returns an over-limit error if the sum of the sizes of a request's replies is too large.
func (r *Request) CheckSize(size int) error {
	if r.Symbols != nil {
		return r.Symbols.CheckFound(size)
	}
	return CheckListedFiles(size)
}

// CountSymbols returns how much some files count towards MaxFoundSymbols. Each counts as at least one symbol.
func CountSymbols(files []FileSymbols) (count int) {
	for i := range files {
		count += max(len(files[i].Symbols), 1)
	}
	return count
}
