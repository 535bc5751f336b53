package source

import (
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// mtimeGranularity is the coarsest resolution of file times in use. A file younger than that may change again and keep
// its time: what git calls racily clean.
const mtimeGranularity = 2 * time.Second

// now is replaced by tests, which cannot age a file's change time.
var now = time.Now

// A walker lists a directory and hashes what stat says of its files.
type walker struct {
	// root ends in a slash.
	root, prefix string
	layout       *layout
	// includeIgnored is set where git's ignore rules do not apply.
	includeIgnored bool
	// ignored and absent hold paths below root. Those in absent are git's, but not on disk.
	ignored, absent map[string]bool
	started         time.Time
	files           []File
	hash            hash.Hash
	record          []byte
	racy            bool
}

func openDirectory(ctx context.Context, dir, prefix string, layout *layout, isOverlay bool) (*part, error) {
	root, err := filepath.Abs(dir)
	if err == nil {
		root, err = filepath.EvalSymlinks(root)
	}
	if err != nil {
		return nil, err
	}
	w := &walker{
		root: strings.TrimSuffix(root, "/") + "/", prefix: prefix, layout: layout, includeIgnored: isOverlay,
		ignored: map[string]bool{}, absent: map[string]bool{}, started: now(), hash: sha256.New(),
	}
	// Which files are readable depends on the user.
	_, _ = fmt.Fprintf(w.hash, "%q %d %t\n", root, os.Geteuid(), isOverlay)
	if top := workTreeOf(root); top != "" && top != root && !isOverlay {
		if err := w.enterWorkTree(ctx, top, ""); err != nil {
			return nil, err
		}
	}
	if err := w.walk(ctx, ""); err != nil {
		return nil, err
	}
	files := w.files
	root = w.root
	result := &part{
		prefix: prefix,
		list:   func() ([]File, error) { return files, nil },
		read: func(file *File, buf []byte) ([]byte, error) {
			return readFile(root+file.Path[len(prefix):], file.Size, buf, isOverlay)
		},
		close: func() {},
	}
	if !w.racy {
		result.state = hex.EncodeToString(w.hash.Sum(nil))
	}
	return result, nil
}

// walk lists a folder below the root, which is empty or ends in a slash.
func (w *walker) walk(ctx context.Context, folder string) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	dir, err := os.OpenFile(filepath.Clean(w.root+folder), os.O_RDONLY|unix.O_DIRECTORY|unix.O_NOFOLLOW, 0)
	if err != nil {
		return w.unlistable(folder, err)
	}
	defer func() { _ = dir.Close() }()
	names, err := dir.Readdirnames(-1)
	if err != nil {
		return w.unlistable(folder, err)
	}
	slices.Sort(names)
	if _, isWorkTree := slices.BinarySearch(names, ".git"); isWorkTree && !w.includeIgnored {
		if err := w.enterWorkTree(ctx, w.root+folder, folder); err != nil {
			return err
		}
	}
	descriptor := int(dir.Fd())
	for _, name := range names {
		path := w.prefix + folder + name
		if name == ".git" || w.ignored[path[len(w.prefix):]] {
			continue
		}
		if err := w.visit(ctx, descriptor, name, path); err != nil {
			return err
		}
	}
	return nil
}

func (w *walker) visit(ctx context.Context, dir int, name, path string) error {
	var stat unix.Stat_t
	err := ignoringEINTR(func() error { return unix.Fstatat(dir, name, &stat, unix.AT_SYMLINK_NOFOLLOW) })
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	file := File{Path: path}
	below := path[len(w.prefix):]
	switch kind := stat.Mode & unix.S_IFMT; {
	case w.layout.excluded(path, kind == unix.S_IFDIR):
		return nil
	case err != nil:
		file.Skip = Unreadable
	case kind == unix.S_IFDIR && w.layout.omitted(&stat):
		return nil
	case kind == unix.S_IFDIR:
		return w.walk(ctx, below+"/")
	case kind == unix.S_IFLNK:
		file.Skip = Symlink
		if target, err := os.Readlink(w.root + below); err == nil {
			blob := sha1.Sum(fmt.Appendf(nil, "blob %d\x00%s", len(target), target))
			file.ObjectID = linkID(string(blob[:]))
		}
	case kind != unix.S_IFREG:
		file.Skip = Special
	case stat.Size > MaxFileSize:
		file.Size = stat.Size
		file.Skip = TooLarge
	default:
		file.Size = stat.Size
	}
	w.add(file, &stat)
	return nil
}

// linkID derives a symlink's id from git's id for its target, so that it differs from that of a file with that text.
func linkID(blob string) string {
	sum := sha1.Sum([]byte("link " + blob))
	return string(sum[:])
}

// unlistable records a folder that cannot be read as one skipped entry, so that it is not silently lost.
func (w *walker) unlistable(folder string, err error) error {
	if folder == "" || isResourceError(err) {
		return err
	}
	if !errors.Is(err, fs.ErrNotExist) {
		w.add(File{Path: w.prefix + strings.TrimSuffix(folder, "/"), Skip: Unreadable}, &unix.Stat_t{})
	}
	return nil
}

func (w *walker) add(file File, stat *unix.Stat_t) {
	w.files = append(w.files, file)
	modified := time.Unix(stat.Mtim.Unix())
	changed := time.Unix(stat.Ctim.Unix())
	// Archives carry modification times in the future, and those tell nothing.
	if w.started.Sub(changed) < mtimeGranularity || w.started.Sub(modified).Abs() < mtimeGranularity {
		w.racy = true
	}
	w.record = append(append(w.record[:0], file.Path...), 0, byte(file.Skip))
	for _, field := range [...]int64{stat.Size, stat.Mtim.Nano(), stat.Ctim.Nano(), int64(stat.Ino), int64(stat.Mode)} {
		w.record = binary.LittleEndian.AppendUint64(w.record, uint64(field))
	}
	_, _ = w.hash.Write(w.record)
}
