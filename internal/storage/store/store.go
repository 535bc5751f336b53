// Package store keeps named, immutable objects in a directory or an S3 bucket.
package store

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"time"
)

// A Store holds objects under slash-separated names. A missing object is fs.ErrNotExist.
type Store interface {
	// Create stores an object whole and durably, or fails with fs.ErrExist if the name is taken.
	// Over a network that may be by this very call, whose request was sent twice.
	Create(ctx context.Context, name string, content io.ReadSeeker, size int64) error
	// Replace stores an object whole and durably, over any other of that name.
	Replace(ctx context.Context, name string, content io.ReadSeeker, size int64) error
	Open(ctx context.Context, name string) (io.ReadCloser, error)
	// List returns the objects under a folder, such as "catalog", at any depth and sorted by name.
	// It leaves out those whose names sort up to after, such as "catalog/07.json", and none if that is empty.
	List(ctx context.Context, folder, after string) ([]Info, error)
	// Delete removes an object if it exists.
	Delete(ctx context.Context, name string) error
	// String is the store's location, for messages.
	String() string
}

// Info describes a stored object.
type Info struct {
	Name     string
	Size     int64
	Modified time.Time
}

// An Object names stored bytes and says what they must be.
type Object struct {
	Name   string `json:"name"`
	Size   int64  `json:"size"`
	SHA256 string `json:"sha256"`
}

// Files makes objects available as local files, to be mapped.
type Files interface {
	// Path returns a file with the object's bytes, fetching and verifying it first if need be.
	Path(ctx context.Context, object Object) (string, error)
}

// Open returns the store at a location. It touches nothing.
func Open(location string) (Store, error) {
	if location == "" {
		return nil, errors.New("the store's location is empty")
	}
	if strings.Contains(location, "://") {
		return openBucket(location)
	}
	root, err := filepath.Abs(location)
	if err != nil {
		return nil, fmt.Errorf("store %s: %w", location, err)
	}
	return &directory{root: root}, nil
}

// ReadAll returns the bytes of a small object.
func ReadAll(ctx context.Context, s Store, name string) ([]byte, error) {
	reader, err := s.Open(ctx, name)
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(reader)
	return data, errors.Join(err, reader.Close())
}
