package main

import (
	"context"
	"crypto/sha1"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tine-search/tine/internal/indexer/ingest"
	"github.com/tine-search/tine/internal/indexer/source"
	"github.com/tine-search/tine/internal/storage/catalog"
	"github.com/tine-search/tine/internal/storage/store"
)

const (
	changedFiles     = 5
	functionsPerFile = 20
	// forksPerCommit bounds the memory for the lists of files.
	forksPerCommit = 2500
)

func forkName(fork int) string { return fmt.Sprintf("fork-%05d", fork) }

// upstreamText has names that are in every file, and names that are in this one alone.
func upstreamText(path string) string {
	name := strings.TrimSuffix(filepath.Base(path), ".cpp")
	var text strings.Builder
	for i := range functionsPerFile {
		fmt.Fprintf(&text, "int run%sStep%d(int Operand) { return foldOperand(Operand, %d); }\n", name, i, i)
	}
	return text.String()
}

func objectID(content string) string {
	id := sha1.Sum([]byte(content))
	return string(id[:])
}

func upstreamFiles(count int) []source.File {
	files := make([]source.File, count)
	for i := range files {
		path := fmt.Sprintf("lib/Group%d/Pass%d.cpp", i%16, i)
		files[i] = source.File{Path: path, ObjectID: objectID(path)}
	}
	return files
}

// forkTree is upstream with a line added to a few files. Each revision of a fork adds another line.
func forkTree(upstream []source.File, fork int, revision string) *source.Tree {
	added := fmt.Sprintf("int patchOfFork%d%s;\n", fork, revision)
	return &source.Tree{
		Name: forkName(fork),
		Files: func() ([]source.File, error) {
			files := slices.Clone(upstream)
			random := rand.New(rand.NewPCG(uint64(fork), 0))
			for range changedFiles {
				file := &files[random.IntN(len(files))]
				file.ObjectID = objectID(file.Path + added)
			}
			return files, nil
		},
		Read: func(file *source.File, buf []byte) ([]byte, error) {
			buf = append(buf, upstreamText(file.Path)...)
			if file.ObjectID != objectID(file.Path) {
				buf = append(buf, added...)
			}
			return buf, nil
		},
		Close: func() error { return nil },
	}
}

// openStore returns a store with a number of forks. It indexes those that an earlier run has not.
func (s *simulation) openStore(ctx context.Context, forks int) (store.Store, error) {
	opened, err := store.Open(filepath.Join(s.dir, fmt.Sprintf("%d-forks-%d-files-%d-slices", forks, s.files, s.slices)))
	if err != nil {
		return nil, err
	}
	latest, err := catalog.Latest(ctx, opened)
	if err != nil {
		return nil, err
	}
	upstream := upstreamFiles(s.files)
	for next := len(latest.Repos); next < forks; {
		var trees []*source.Tree
		for ; next < forks && len(trees) < forksPerCommit; next++ {
			trees = append(trees, forkTree(upstream, next, ""))
		}
		if _, err := s.commit(ctx, opened, trees...); err != nil {
			return nil, err
		}
	}
	return opened, nil
}

func (s *simulation) commit(ctx context.Context, into store.Store, trees ...*source.Tree) (*ingest.Summary, error) {
	files, _ := store.InPlace(into)
	return ingest.Run(ctx, into, files, ingest.Change{Put: trees, Slices: s.slices})
}
