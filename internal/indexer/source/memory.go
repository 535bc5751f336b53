package source

import (
	"maps"
	"slices"
)

// Memory makes a tree of paths and their contents. It has no fingerprint, and can be indexed any number of times.
func Memory(name string, files map[string]string) *Tree {
	files = maps.Clone(files)
	return &Tree{
		Name: name,
		Files: func() ([]File, error) {
			list := make([]File, 0, len(files))
			for _, path := range slices.Sorted(maps.Keys(files)) {
				list = append(list, File{Path: path, Size: int64(len(files[path]))})
			}
			return list, nil
		},
		Read:  func(file *File, buf []byte) ([]byte, error) { return append(buf, files[file.Path]...), nil },
		Close: func() error { return nil },
	}
}
