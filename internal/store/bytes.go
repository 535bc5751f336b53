package store

import (
	"context"
	"errors"
	"io"
)

// ReadAll returns the bytes of a small object.
func ReadAll(ctx context.Context, s Store, name string) ([]byte, error) {
	reader, err := s.Open(ctx, name)
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(reader)
	return data, errors.Join(err, reader.Close())
}
