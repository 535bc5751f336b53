package source

import (
	"bytes"
	"errors"
	"io/fs"
	"slices"

	"golang.org/x/sys/unix"
)

// sniffSize is how much of a build's file is read to tell a binary, which may be huge, from text.
const sniffSize = 64 << 10

// readFile appends a file that was listed with some size. It takes three system calls if the size still holds.
func readFile(path string, size int64, buf []byte, sniff bool) ([]byte, error) {
	var file int
	// The flags keep a link or a pipe that has taken the file's place from being followed or waited for.
	err := ignoringEINTR(func() (err error) {
		file, err = unix.Open(path, unix.O_RDONLY|unix.O_NOFOLLOW|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
		return err
	})
	if err != nil {
		return buf, readError(path, err)
	}
	defer func() { _ = unix.Close(file) }()

	start := len(buf)
	// Asking for one byte more shows the end of the file without another call.
	want := int(size) + 1
	sniff = sniff && want > sniffSize
	if sniff {
		want = sniffSize
	}
	for {
		buf = slices.Grow(buf, want)
		var n int
		err := ignoringEINTR(func() (err error) {
			n, err = unix.Read(file, buf[len(buf):len(buf)+want])
			return err
		})
		if err != nil {
			return buf[:start], readError(path, err)
		}
		buf = buf[:len(buf)+n]
		have := len(buf) - start
		switch {
		case n == 0, n < want && have == int(size):
			return buf, nil
		case have > MaxFileSize:
			return buf[:start], &SkipError{Reason: TooLarge}
		case sniff && looksBinary(buf[start:]):
			return buf[:start], &SkipError{Reason: Binary}
		}
		sniff = false
		want = max(int(size)+1-have, sniffSize)
	}
}

// looksBinary looks for a NUL at the start of a file. UTF-16 has NUL bytes, and is left to the indexer.
func looksBinary(start []byte) bool {
	isUTF16 := bytes.HasPrefix(start, []byte("\xff\xfe")) || bytes.HasPrefix(start, []byte("\xfe\xff"))
	return !isUTF16 && IsBinary(start)
}

func readError(path string, err error) error {
	switch {
	case isResourceError(err):
		return &fs.PathError{Op: "read", Path: path, Err: err}
	case errors.Is(err, unix.ELOOP):
		return &SkipError{Reason: Symlink}
	}
	return &SkipError{Reason: Unreadable}
}

// isResourceError reports whether this process ran out of descriptors or memory, which is not the file's fault.
func isResourceError(err error) bool {
	return errors.Is(err, unix.EMFILE) || errors.Is(err, unix.ENFILE) || errors.Is(err, unix.ENOMEM)
}

func ignoringEINTR(call func() error) error {
	for {
		if err := call(); !errors.Is(err, unix.EINTR) {
			return err
		}
	}
}
