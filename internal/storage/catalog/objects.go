package catalog

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/tine-search/tine/internal/storage/store"
)

// ObjectsFolder holds all that generations name, in a folder for each epoch.
const ObjectsFolder = "objects"

// Upload stores data as a new object of an epoch. Its name is random, so no other writer can come to rely on it
// before it is committed.
func Upload(ctx context.Context, s store.Store, epoch uint64, extension string, data []byte) (store.Object, error) {
	sum := sha256.Sum256(data)
	object := store.Object{
		Name:   fmt.Sprintf("%s/%d/%s.%s", ObjectsFolder, epoch, strings.ToLower(rand.Text()), extension),
		Size:   int64(len(data)),
		SHA256: hex.EncodeToString(sum[:]),
	}
	if err := create(ctx, s, object.Name, data); err != nil {
		return store.Object{}, fmt.Errorf("writing to store %s: %w", s, err)
	}
	return object, nil
}

var uploadedName = regexp.MustCompile(`^` + ObjectsFolder + `/(\d+)/[a-z2-7]{26,}\.[a-z]+$`)

// EpochOf returns the epoch of an object, and whether Upload named it.
func EpochOf(name string) (uint64, bool) {
	parts := uploadedName.FindStringSubmatch(name)
	if parts == nil {
		return 0, false
	}
	epoch, err := strconv.ParseUint(parts[1], 10, 64)
	return epoch, err == nil
}
