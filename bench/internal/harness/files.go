package harness

import (
	"io/fs"
	"os"
	"path/filepath"
)

// EachFile visits the regular files under some directories, whose own names may be links.
func EachFile(visit func(path string, entry fs.DirEntry) error, dirs ...string) error {
	for _, dir := range dirs {
		err := fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
			if err != nil || !entry.Type().IsRegular() {
				return err
			}
			return visit(filepath.Join(dir, path), entry)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// DiskSize is the bytes of the regular files under some directories.
func DiskSize(dirs ...string) (size int64, err error) {
	err = EachFile(func(_ string, entry fs.DirEntry) error {
		info, err := entry.Info()
		if err == nil {
			size += info.Size()
		}
		return err
	}, dirs...)
	return size, err
}
