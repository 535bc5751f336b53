package store

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
)

// ErrMismatch is for bytes that are not those that the catalog names.
var ErrMismatch = errors.New("its length or SHA-256 is not what the catalog says")

// Check reads content to its end, and fails with ErrMismatch unless it is the object's.
func (o Object) Check(content io.Reader) error {
	hash := sha256.New()
	size, err := io.CopyBuffer(hash, io.LimitReader(content, o.Size+1), make([]byte, 256<<10))
	if err != nil {
		return err
	}
	if size != o.Size || hex.EncodeToString(hash.Sum(nil)) != o.SHA256 {
		return ErrMismatch
	}
	return nil
}

// CheckFile is Check for the file that Files has for the object. It fetches nothing.
func CheckFile(ctx context.Context, files Files, object Object) (err error) {
	var path string
	if cache, ok := files.(*Cache); ok {
		path, err = cache.pathOf(object)
	} else {
		path, err = files.Path(ctx, object)
	}
	if err != nil {
		return err
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	if err := object.Check(file); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

// Repair makes sure that an object's file has the right bytes. A cache fetches a damaged one again.
func Repair(ctx context.Context, files Files, object Object) error {
	err := CheckFile(ctx, files, object)
	cache, ok := files.(*Cache)
	if err == nil || !ok {
		return err
	}
	path, err := cache.pathOf(object)
	if err == nil {
		err = os.RemoveAll(path)
	}
	if err == nil {
		_, err = cache.Path(ctx, object)
	}
	return err
}
