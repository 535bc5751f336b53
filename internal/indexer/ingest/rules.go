package ingest

import (
	"fmt"
	"strings"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/indexer/source"
	"github.com/tine-search/tine/internal/storage/catalog"
)

// rulesVersion changes whenever the same tree would be listed or classified differently, so that the trees that a
// store has already are examined again. The first release had no such number.
const rulesVersion = 2

// extendedFormat is the first format that can store CR line ends, and the reasons to skip after source.Special.
// The first release takes a table with either for damaged.
const extendedFormat = 2

// rulesSuffix ends the fingerprint of a repo that was indexed by the current rules, as far as a format allows.
func rulesSuffix(format int) string {
	return fmt.Sprintf("+rules%d.%d", rulesVersion, min(format, extendedFormat))
}

// reposWithCurrentRules returns the repos whose rows can be reused without a look at their content.
func reposWithCurrentRules(generation *catalog.Generation) *roaring.Bitmap {
	suffix := rulesSuffix(generation.Format)
	repos := roaring.New()
	for i := range generation.Repos {
		if repo := &generation.Repos[i]; strings.HasSuffix(repo.Fingerprint, suffix) {
			repos.Add(repo.ID)
		}
	}
	return repos
}

// storableSkip returns the nearest reason that a format has.
func storableSkip(reason source.Skip, format int) source.Skip {
	if format < extendedFormat && reason > source.Special {
		return source.Unreadable
	}
	return reason
}

// dependsOnlyOnContent reports whether any file with the same bytes would get the same treatment.
func dependsOnlyOnContent(skip source.Skip) bool {
	return skip == source.NotSkipped || skip == source.Binary || skip == source.TooLarge || skip == source.LFSPointer
}
