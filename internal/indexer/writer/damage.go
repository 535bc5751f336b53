package writer

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/tine-search/tine/internal/indexer/source"
	"github.com/tine-search/tine/internal/storage/segment"
	"github.com/tine-search/tine/internal/storage/store"
)

// IsDamage reports whether an error says that an object of the store is corrupt or missing.
func IsDamage(err error) bool {
	if _, ofSource := errors.AsType[*source.RepoError](err); ofSource {
		return false
	}
	_, damaged := errors.AsType[*segment.DamageError](err)
	return damaged || errors.Is(err, store.ErrMismatch) || errors.Is(err, fs.ErrNotExist)
}

// WithRepairHint adds to an error about damage what the operator can do next.
func WithRepairHint(damage error) error {
	return fmt.Errorf("%w; 'tine verify' says how to repair the store", damage)
}
