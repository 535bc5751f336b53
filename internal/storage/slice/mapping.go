package slice

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime/debug"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/tine-search/tine/internal/storage/segment"
	"github.com/tine-search/tine/internal/storage/store"
)

// A mapping is an object's file in memory.
type mapping struct {
	object string
	data   []byte
}

func mapObject(path string, object store.Object) (*mapping, error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, &segment.DamageError{Object: object.Name, Cause: err}
	}
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if info.Size() != object.Size {
		cause := fmt.Errorf("it has %d bytes, not %d", info.Size(), object.Size)
		return nil, &segment.DamageError{Object: object.Name, Cause: cause}
	}
	data, err := unix.Mmap(int(file.Fd()), 0, int(object.Size), unix.PROT_READ, unix.MAP_SHARED)
	if err != nil {
		return nil, fmt.Errorf("mapping %s: %w", path, err)
	}
	return &mapping{object: object.Name, data: data}, nil
}

func (m *mapping) close() {
	_ = unix.Munmap(m.data) // It fails only for what is not mapped.
}

func (m *mapping) contains(address uintptr) bool {
	start := uintptr(unsafe.Pointer(unsafe.SliceData(m.data)))
	return start <= address && address < start+uintptr(len(m.data))
}

// guard runs read, and returns a fault on one of the mappings as that object's damage.
// Reading a mapping faults if its file was truncated, or if the disk fails.
func guard(mappings []*mapping, read func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		cause := recover()
		if damage, ok := cause.(*segment.DamageError); ok {
			err = damage
			return
		}
		if fault, ok := cause.(interface{ Addr() uintptr }); ok {
			for _, m := range mappings {
				if m.contains(fault.Addr()) {
					err = &segment.DamageError{Object: m.object, Cause: errors.New("its file can no longer be read")}
					return
				}
			}
		}
		if cause != nil {
			panic(cause)
		}
	}()
	return read()
}
