package paging

import (
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"math"

	"github.com/tine-search/tine/internal/api"
	"github.com/tine-search/tine/internal/cluster/wire"
	"github.com/tine-search/tine/internal/varint"
)

// A QueryHash covers everything in a request that decides which entries there are, and their order.
type QueryHash uint32

// HashQuery hashes the parts of a request. The first should name the route.
func HashQuery(parts ...string) QueryHash {
	return QueryHash(crc32.ChecksumIEEE(fmt.Appendf(nil, "%q", parts)))
}

func (h QueryHash) checksum(data []byte) uint32 {
	return crc32.Update(uint32(h), crc32.IEEETable, data)
}

// Cursor encodes a generation and the last key of a page, with a checksum that also covers the query.
// It holds nothing that the page did not show and grants nothing, so it needs no secret and any router takes it.
func (h QueryHash) Cursor(generation uint64, last wire.Key) string {
	data := varint.Append(nil, int(generation), int(last.Tier), int(last.Class))
	data = varint.AppendBytes(varint.AppendBytes(data, last.Path), last.Repo)
	data = append(data, last.Blob[:]...)
	return base64.RawURLEncoding.EncodeToString(binary.LittleEndian.AppendUint32(data, h.checksum(data)))
}

// Resume returns the generation to ask and the position to start after, which is nil without a cursor.
func (h QueryHash) Resume(at api.At, text string) (api.At, *wire.Position, error) {
	if text == "" {
		return at, nil, nil
	}
	bad := api.Errorf(api.BadCursor, "the cursor is not one that a page of this very query gave")
	data, err := base64.RawURLEncoding.DecodeString(text)
	end := len(data) - crc32.Size
	if err != nil || end < 0 || binary.LittleEndian.Uint32(data[end:]) != h.checksum(data[:end]) {
		return at, nil, bad
	}
	d := varint.NewDecoder(data[:end])
	generation := uint64(d.Below(math.MaxInt))
	var last wire.Key
	last.Tier = uint8(d.Below(math.MaxUint8))
	last.Class = uint8(d.Below(math.MaxUint8))
	last.Path = string(d.Bytes())
	last.Repo = string(d.Bytes())
	copy(last.Blob[:], d.Raw(len(last.Blob)))
	if d.Finish() != nil || generation == 0 {
		return at, nil, bad
	}
	if at.Generation != 0 && at.Generation != generation || at.MinGeneration > generation {
		return at, nil, api.Errorf(api.BadCursor,
			"the cursor is of generation %d, which is not the one asked for", generation)
	}
	return api.At{Generation: generation}, &wire.Position{Key: last}, nil
}
