package program

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/lang/tablegen/eval"
	"github.com/tine-search/tine/internal/lang/tablegen/preprocess"
	"github.com/tine-search/tine/internal/lang/tablegen/syntax"
)

// maxClosureBytes bounds the text of all the versions of a program's files. Five releases of LLVM's X86 have 26 MB.
const maxClosureBytes = 512 << 20

// A version is the program of a root file in some repos.
type version struct {
	repos *roaring.Bitmap
	key   wire.Hash
}

// load returns the programs of a root file, for the repos that have it.
func (l *Loader) load(ctx context.Context, root string, repos *roaring.Bitmap) ([]Loaded, error) {
	if repos.IsEmpty() {
		return nil, nil
	}
	key := viewKey{l.view, fmt.Sprint(root, "\x00", repos.ToArray())}
	if loaded, isCached := l.cached(root, key); isCached {
		return loaded, nil
	}
	c, err := l.closureOf(ctx, root, repos)
	if err != nil {
		return nil, err
	}
	parts := c.partition()
	loaded := make([]Loaded, len(parts))
	// The versions share most of their parses, and are used and evicted together.
	textBytes := c.textBytes / max(len(parts), 1)
	err = InParallel(ctx, len(parts), func(i int) (err error) {
		loaded[i], err = l.read(c, parts[i], textBytes)
		return err
	})
	if err != nil {
		return nil, err
	}
	if l.source.Complete() {
		versions := make([]version, len(loaded))
		for i := range loaded {
			versions[i] = version{loaded[i].Repos, loaded[i].Key}
		}
		const versionBytes = 200
		l.cache.versions.Add(key, versions, len(key.name)+versionBytes*(1+len(versions)))
	}
	return loaded, nil
}

func (l *Loader) cached(root string, key viewKey) (loaded []Loaded, isCached bool) {
	versions, isCached := l.cache.versions.Get(key)
	for _, v := range versions {
		s, exists := l.cache.programs.Get(v.key)
		if !exists {
			return nil, false
		}
		loaded = append(loaded, Loaded{Root: root, Repos: v.repos, Key: v.key, shared: s, loader: l})
	}
	return loaded, isCached
}

// A closure has every file that a root includes, at any depth and under any #ifdef, in any of some repos.
type closure struct {
	root     string
	versions []choice
	// files has nil for one that could not be reached.
	files    map[wire.FileID]*parsed
	includes map[inclusion][]choice
	// textBytes is the size of all the files.
	textBytes int
}

type inclusion struct{ from, name string }

// closureOf takes as many rounds to the shards as includes nest.
func (l *Loader) closureOf(ctx context.Context, root string, repos *roaring.Bitmap) (*closure, error) {
	if err := l.fetchLists(ctx, root); err != nil {
		return nil, err
	}
	c := &closure{
		root: root, versions: l.versionsOf(root, repos),
		files: map[wire.FileID]*parsed{}, includes: map[inclusion][]choice{},
	}
	for next := c.versions; len(next) > 0; {
		var files []*wire.File
		for _, reached := range next {
			if _, isKnown := c.files[idOf(reached.file)]; !isKnown && !slices.Contains(files, reached.file) {
				files = append(files, reached.file)
				c.textBytes += int(reached.file.Size)
			}
		}
		if c.textBytes > maxClosureBytes {
			return nil, api.Errorf(api.OverLimit,
				"the files that %s includes pass the limit of %d MiB; narrow the request with repo:", root, maxClosureBytes>>20)
		}
		if err := l.parse(ctx, files, c.files); err != nil {
			return nil, err
		}
		inclusions, names := c.newInclusions(files)
		if err := l.fetchLists(ctx, names...); err != nil {
			return nil, err
		}
		next = nil
		for _, in := range inclusions {
			c.includes[in] = l.choose(root, in.from, in.name, repos)
			next = append(next, c.includes[in]...)
		}
	}
	return c, nil
}

func (c *closure) newInclusions(files []*wire.File) (inclusions []inclusion, names []string) {
	for _, f := range files {
		p := c.files[idOf(f)]
		if p == nil {
			continue
		}
		for _, statement := range p.Includes {
			in := inclusion{f.Path, p.IncludedPath(statement)}
			if _, isKnown := c.includes[in]; !isKnown {
				c.includes[in] = nil
				inclusions = append(inclusions, in)
				names = append(names, in.name)
			}
		}
	}
	return inclusions, names
}

// partition returns the sets of repos that agree on every file, in the order of their first repos.
func (c *closure) partition() (parts []*roaring.Bitmap) {
	for _, v := range c.versions {
		parts = append(parts, v.repos)
	}
	for _, choices := range c.includes {
		for _, chosen := range choices {
			for i, part := range parts {
				if common := part.AndCardinality(chosen.repos); common != 0 && common != part.GetCardinality() {
					parts[i] = roaring.And(part, chosen.repos)
					parts = append(parts, roaring.AndNot(part, chosen.repos))
				}
			}
		}
	}
	slices.SortFunc(parts, func(a, b *roaring.Bitmap) int { return int(a.Minimum()) - int(b.Minimum()) })
	return parts
}

// read preprocesses the program of some repos that agree. The cache counts textBytes of text for it.
func (l *Loader) read(c *closure, repos *roaring.Bitmap, textBytes int) (Loaded, error) {
	s := &shared{files: map[string]wire.SourceFile{}, textBytes: textBytes}
	hash := sha256.New()
	pick := func(choices []choice) (string, *syntax.File) {
		i := slices.IndexFunc(choices, func(c choice) bool { return c.repos.Contains(repos.Minimum()) })
		if i < 0 || c.files[idOf(choices[i].file)] == nil {
			fmt.Fprintln(hash)
			return "", nil
		}
		p := c.files[idOf(choices[i].file)]
		fmt.Fprintf(hash, "%q %x\n", p.info.Path, p.info.Blob)
		s.files[p.info.Path] = p.info
		return p.info.Path, p.File
	}
	_, root := pick(c.versions)
	if root == nil {
		root = syntax.Parse(nil)
	}
	source, err := preprocess.Read(c.root, root, func(from, name string) (string, *syntax.File) {
		return pick(c.includes[inclusion{from, name}])
	})
	if err != nil {
		return Loaded{}, l.refusal(err, repos)
	}
	s.program = eval.NewProgram(source)
	key := wire.Hash(hash.Sum(nil))
	s = l.cache.programs.GetOrAdd(key, s, s.cost())
	return Loaded{Root: c.root, Repos: repos, Key: key, shared: s, loader: l}, nil
}
