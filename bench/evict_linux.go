package main

import (
	"os"

	"golang.org/x/sys/unix"
)

// evict drops a file that nothing has mapped from the page cache.
func evict(file *os.File) error {
	if err := file.Sync(); err != nil {
		return err
	}
	return unix.Fadvise(int(file.Fd()), 0, 0, unix.FADV_DONTNEED)
}
