package engine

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

// A cursor is a generation and the last key of a page. It holds nothing that the page did not show and grants nothing,
// so it needs no secret and any router takes it. Its checksum also covers the question that it belongs to.
type cursor struct {
	generation uint64
	key        wire.Key
}

// A topic stands for all of a request that decides which entries there are, and their order.
type topic uint32

func topicOf(parts ...string) topic {
	return topic(crc32.ChecksumIEEE(fmt.Appendf(nil, "%q", parts)))
}

func (t topic) checksum(data []byte) uint32 { return crc32.Update(uint32(t), crc32.IEEETable, data) }

func (c *cursor) encode(t topic) string {
	data := varint.Append(nil, int(c.generation), int(c.key.Tier), int(c.key.Class))
	data = varint.AppendBytes(varint.AppendBytes(data, c.key.Path), c.key.Repo)
	data = append(data, c.key.Blob[:]...)
	return base64.RawURLEncoding.EncodeToString(binary.LittleEndian.AppendUint32(data, t.checksum(data)))
}

// resume returns the generation to ask and the position to start after: nil without a cursor.
func resume(at api.At, text string, t topic) (api.At, *wire.Position, error) {
	if text == "" {
		return at, nil, nil
	}
	bad := api.Errorf(api.BadCursor, "the cursor is not one that a page of this very query gave")
	data, err := base64.RawURLEncoding.DecodeString(text)
	end := len(data) - crc32.Size
	if err != nil || end < 0 || binary.LittleEndian.Uint32(data[end:]) != t.checksum(data[:end]) {
		return at, nil, bad
	}
	d := varint.NewDecoder(data[:end])
	c := cursor{generation: uint64(d.Below(math.MaxInt))}
	c.key.Tier, c.key.Class = uint8(d.Below(math.MaxUint8)), uint8(d.Below(math.MaxUint8))
	c.key.Path, c.key.Repo = string(d.Bytes()), string(d.Bytes())
	copy(c.key.Blob[:], d.Raw(len(c.key.Blob)))
	if d.Finish() != nil || c.generation == 0 {
		return at, nil, bad
	}
	if at.Generation != 0 && at.Generation != c.generation || at.MinGeneration > c.generation {
		return at, nil, api.Errorf(api.BadCursor, "the cursor is of generation %d, which is not the one asked for", c.generation)
	}
	return api.At{Generation: c.generation}, &wire.Position{Key: c.key}, nil
}
