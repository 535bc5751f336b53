package ingest_test

import "github.com/tine-search/tine/internal/indexer/indexertest"

type (
	fixture = indexertest.Fixture
	repos   = indexertest.Repos
	tree    = indexertest.Tree
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
