package search

import (
	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/api"
)

// addedLines returns the numbers of the lines of a row that a diff against each of some repos marks as added.
func (w *worker) addedLines(_ *View, _ int, _ []uint32) (*roaring.Bitmap, error) {
	return nil, api.Errorf(api.BadQuery, "notin: is not supported yet")
}
