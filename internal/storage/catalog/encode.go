package catalog

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"time"

	"github.com/tine-search/tine/internal/storage/format"
	"github.com/tine-search/tine/internal/storage/store"
)

// envelope is a generation's object. Its body is a Generation in format 1, and a manifest since.
type envelope struct {
	format.Header
	CRC32C     uint32          `json:"crc32c"`
	Generation json.RawMessage `json:"generation"`
}

// A manifest gives a generation's repos and slices as changes to some layers, which it shares with other generations.
type manifest struct {
	Number       uint64    `json:"number"`
	Epoch        uint64    `json:"epoch"`
	CommittedAt  time.Time `json:"committed_at"`
	NextRepoID   uint32    `json:"next_repo_id"`
	DroppedBytes int64     `json:"dropped_bytes"`
	SliceCount   int       `json:"slice_count"`
	// Layers has the copies of each layer, oldest layer first.
	Layers  [][]store.Object `json:"layers,omitempty"`
	Changes changes          `json:"changes"`
}

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// decode reads a generation's object, and those of its layers that known lacks. known may be nil.
func decode(ctx context.Context, s store.Store, data []byte, number uint64, known *Generation) (*Generation, error) {
	if len(data) == 0 {
		return nil, ErrGone
	}
	var stored envelope
	if err := json.Unmarshal(data, &stored); err != nil {
		return nil, &DamageError{number, err}
	}
	if err := stored.CheckReader(Format); err != nil {
		return nil, fmt.Errorf("catalog %w", err)
	}
	if crc32.Checksum(stored.Generation, castagnoli) != stored.CRC32C {
		return nil, &DamageError{number, errors.New("wrong checksum")}
	}
	generation := &Generation{header: stored.Header, Format: stored.Format}
	if stored.Format > 1 {
		if err := generation.decodeManifest(ctx, s, stored.Generation, number, known); err != nil {
			return nil, err
		}
	} else if err := json.Unmarshal(stored.Generation, generation); err != nil {
		return nil, &DamageError{number, err}
	}
	if generation.Number != number {
		return nil, &DamageError{number, fmt.Errorf("it holds generation %d", generation.Number)}
	}
	return generation, nil
}

func (g *Generation) decodeManifest(
	ctx context.Context, s store.Store, body []byte, number uint64, known *Generation,
) (err error) {
	var m manifest
	if err := json.Unmarshal(body, &m); err != nil {
		return &DamageError{number, err}
	}
	if m.SliceCount < 0 || m.SliceCount > MaxSlices {
		return &DamageError{number, CheckSliceCount(m.SliceCount)}
	}
	if g.layers, err = readLayers(ctx, s, m.Layers, known); errors.Is(err, errNoCopy) {
		return &DamageError{number, err}
	} else if err != nil {
		return err
	}
	g.Number = m.Number
	g.Epoch = m.Epoch
	g.CommittedAt = m.CommittedAt
	g.NextRepoID = m.NextRepoID
	g.DroppedBytes = m.DroppedBytes
	all := flatten(g.layers, m.Changes)
	g.Repos = all.Repos
	for index := range m.SliceCount {
		g.Slices = append(g.Slices, all.Slices[index])
	}
	return nil
}

// encode returns the generation's object. It may upload a layer for it, which it returns even with an error.
func (g *Generation) encode(ctx context.Context, s store.Store) (data []byte, uploaded []store.Object, err error) {
	var body []byte
	if g.Format == 1 {
		body, err = json.Marshal(g)
	} else {
		body, uploaded, err = g.encodeManifest(ctx, s)
	}
	if err != nil {
		return nil, uploaded, err
	}
	data, err = json.Marshal(envelope{Header: g.header, CRC32C: crc32.Checksum(body, castagnoli), Generation: body})
	return data, uploaded, err
}

func (g *Generation) encodeManifest(
	ctx context.Context, s store.Store,
) (body []byte, uploaded []store.Object, err error) {
	m := manifest{
		Number: g.Number, Epoch: g.Epoch, CommittedAt: g.CommittedAt, NextRepoID: g.NextRepoID,
		SliceCount: len(g.Slices), Changes: diff(flatten(g.layers, changes{}), g),
	}
	inline, err := json.Marshal(m.Changes)
	if err != nil {
		return nil, nil, err
	}
	if len(inline) > maxInlineBytes {
		if uploaded, err = g.pushLayer(ctx, s, m.Changes, len(inline)); err != nil {
			return nil, uploaded, err
		}
		m.Changes = changes{}
	}
	for _, l := range g.layers {
		m.Layers = append(m.Layers, l.copies)
	}
	g.countDropped()
	m.DroppedBytes = g.DroppedBytes
	body, err = json.Marshal(m)
	return body, uploaded, err
}

// countDropped adds to DroppedBytes the objects that the previous generation names, and this one does not.
func (g *Generation) countDropped() {
	named := g.ObjectNames()
	for _, object := range g.previous {
		if !named[object.Name] {
			g.DroppedBytes += object.Size
		}
	}
}
