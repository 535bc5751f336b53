package store

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
)

// TempFolder holds objects that are still being written to a directory store.
// A writer that is killed leaves its file there.
const TempFolder = "tmp"

var tempName = regexp.MustCompile(`^` + TempFolder + `/[A-Z2-7]{26,}$`)

// IsTemp reports whether a name is one that a directory store gives to an object that is being written.
func IsTemp(name string) bool { return tempName.MatchString(name) }

// directory is a store in a local directory, which the first write creates.
type directory struct{ root string }

// InPlace returns the store's own files, if it is a directory.
func InPlace(s Store) (Files, bool) {
	if m, ok := s.(*instrumented); ok {
		s = m.Store
	}
	d, ok := s.(*directory)
	if !ok {
		return nil, false
	}
	return d, true
}

func (d *directory) String() string { return d.root }

func (d *directory) path(name string) (string, error) {
	local, err := filepath.Localize(name)
	if err != nil {
		return "", fmt.Errorf("object name %q: %w", name, err)
	}
	return filepath.Join(d.root, local), nil
}

func (d *directory) Path(_ context.Context, object Object) (string, error) {
	return d.path(object.Name)
}

func (d *directory) Create(ctx context.Context, name string, content io.ReadSeeker, _ int64) error {
	return d.write(ctx, name, content, link)
}

// link takes a name only if it is free, also over NFS, where a rename would replace the file.
func link(temp, final string) error {
	err := os.Link(temp, final)
	if errors.Is(err, errors.ErrUnsupported) || errors.Is(err, syscall.EPERM) {
		return fmt.Errorf("%w (a store needs a file system with hard links; move it to one, or to S3)", err)
	}
	return err
}

func (d *directory) Replace(ctx context.Context, name string, content io.ReadSeeker, _ int64) error {
	return d.write(ctx, name, content, os.Rename)
}

// write gives the content its name only once all of it is on disk.
func (d *directory) write(
	ctx context.Context, name string, content io.Reader, publish func(temp, final string) error,
) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	final, err := d.path(name)
	if err != nil {
		return err
	}
	temp := filepath.Join(d.root, TempFolder, rand.Text())
	for _, dir := range []string{filepath.Dir(temp), filepath.Dir(final)} {
		if err := makeDurableDir(dir); err != nil {
			return err
		}
	}
	file, err := os.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(temp) }()
	if _, err = io.Copy(file, content); err == nil {
		err = file.Sync()
	}
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	if err := publish(temp, final); err != nil {
		return err
	}
	return syncDir(filepath.Dir(final))
}

func makeDurableDir(dir string) error {
	if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	parent := filepath.Dir(dir)
	if err := makeDurableDir(parent); err != nil {
		return err
	}
	if err := os.Mkdir(dir, 0o777); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	return syncDir(parent)
}

func syncDir(dir string) error {
	file, err := os.Open(dir)
	if err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}

func (d *directory) Open(_ context.Context, name string) (io.ReadCloser, error) {
	path, err := d.path(name)
	if err != nil {
		return nil, err
	}
	return os.Open(path)
}

// List must read every name, as a directory has no order, but it stats only those that it returns.
func (d *directory) List(_ context.Context, folder, after string) ([]Info, error) {
	var infos []Info
	err := fs.WalkDir(os.DirFS(d.root), folder, func(name string, entry fs.DirEntry, err error) error {
		var info fs.FileInfo
		if err == nil && !entry.IsDir() && name > after {
			if info, err = entry.Info(); err == nil {
				infos = append(infos, Info{Name: name, Size: info.Size(), Modified: info.ModTime()})
			}
		}
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		return err
	})
	if err != nil {
		if root, statErr := os.Stat(d.root); statErr == nil && !root.IsDir() {
			return nil, fmt.Errorf("the store %s is a file, not a directory", d.root)
		}
		return nil, fmt.Errorf("store %s: %w", d.root, err)
	}
	slices.SortFunc(infos, func(a, b Info) int { return strings.Compare(a.Name, b.Name) })
	return infos, nil
}

func (d *directory) Delete(_ context.Context, name string) error {
	path, err := d.path(name)
	if err != nil {
		return err
	}
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
