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
)

// CheckListedFiles returns an over-limit error if count is over MaxListedFiles.
func CheckListedFiles(count int) error {
	if count <= MaxListedFiles {
		return nil
	}
	return api.Errorf(api.OverLimit,
		"the list passes the limit of %d files; search with path: instead, which has pages", MaxListedFiles)
}

// CheckFoundSymbols returns an over-limit error if count is over MaxFoundSymbols.
func CheckFoundSymbols(count int) error {
	if count <= MaxFoundSymbols {
		return nil
	}
	return api.Errorf(api.OverLimit,
		"the names to look up pass the limit of %d symbols; narrow the request with repo:", MaxFoundSymbols)
}

// CheckNamedSymbols returns an over-limit error if a lookup by name has found more than MaxNamedSymbols.
func CheckNamedSymbols(lookup Lookup, count int) error {
	if count <= MaxNamedSymbols || lookup.Kind == LookupDerived {
		return nil
	}
	return api.Errorf(api.OverLimit,
		"the name %.200q passes the limit of %d symbols; narrow the request with repo:, or search for def: and the name",
		lookup.Name, MaxNamedSymbols)
}

// CountSymbols returns how much some files count towards MaxFoundSymbols. Each counts as at least one symbol.
func CountSymbols(files []FileSymbols) (count int) {
	for i := range files {
		count += max(len(files[i].Symbols), 1)
	}
	return count
}
