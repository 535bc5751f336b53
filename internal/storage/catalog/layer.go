package catalog

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/tine-search/tine/internal/storage/store"
)

const (
	// maxInlineBytes bounds the changes that a generation's own object holds. More than that become a layer.
	maxInlineBytes = 8 << 10
	// Each layer is over layerRatio times the size of the next. So their number, and how often a change is rewritten,
	// grow only with the logarithm of the catalog's size.
	layerRatio = 2
	// layerCopies is more than one because every generation may depend on a layer, and so none could replace it.
	layerCopies = 2
)

var errNoCopy = errors.New("no copy of a layer can be read")

// A layer is changes that are stored as an object of their own, in JSON compressed with gzip.
type layer struct {
	changes
	copies []store.Object
	// size is that of the JSON.
	size int
}

// Layers lists the objects that hold the generation's repos and slices, apart from its own.
func (g *Generation) Layers() (objects []store.Object) {
	for _, l := range g.layers {
		objects = append(objects, l.copies...)
	}
	return objects
}

// DropLayers makes the generation's commit write all its repos and slices anew.
func (g *Generation) DropLayers() { g.layers = nil }

// pushLayer uploads changes of the given size as the last layer, merged with the layers that are not much larger.
func (g *Generation) pushLayer(
	ctx context.Context, s store.Store, top changes, size int,
) (uploaded []store.Object, err error) {
	below := g.layers
	for len(below) > 0 && below[len(below)-1].size <= layerRatio*size {
		last := below[len(below)-1]
		top = last.then(top)
		size += last.size
		below = below[:len(below)-1]
	}
	if len(below) == 0 {
		top.Removed = nil
		maps.DeleteFunc(top.Slices, func(index int, _ Slice) bool { return index >= len(g.Slices) })
	}
	text, err := json.Marshal(top)
	if err != nil {
		return nil, err
	}
	var compressed bytes.Buffer
	compressor := gzip.NewWriter(&compressed)
	_, err = compressor.Write(text)
	if err := errors.Join(err, compressor.Close()); err != nil {
		return nil, err
	}
	for range layerCopies {
		object, err := Upload(ctx, s, g.Epoch, "layer", compressed.Bytes())
		if err != nil {
			return uploaded, err
		}
		uploaded = append(uploaded, object)
	}
	g.layers = append(slices.Clip(below), &layer{changes: top, copies: uploaded, size: len(text)})
	return uploaded, nil
}

// readLayers takes what layers it can from known, which may be nil, and reads the others.
func readLayers(ctx context.Context, s store.Store, stored [][]store.Object, known *Generation) ([]*layer, error) {
	if len(stored) == 0 {
		return nil, nil
	}
	layers := make([]*layer, len(stored))
	var group errgroup.Group
	for i, copies := range stored {
		if known != nil && i < len(known.layers) && slices.Equal(known.layers[i].copies, copies) {
			layers[i] = known.layers[i]
			continue
		}
		group.Go(func() (err error) {
			layers[i], err = readLayer(ctx, s, copies)
			return err
		})
	}
	return layers, group.Wait()
}

func readLayer(ctx context.Context, s store.Store, copies []store.Object) (*layer, error) {
	damage := errNoCopy
	for _, object := range copies {
		data, err := store.ReadAll(ctx, s, object.Name)
		if err == nil {
			err = object.Check(bytes.NewReader(data))
		}
		if err == nil {
			return decodeLayer(data, copies)
		}
		if !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, store.ErrMismatch) {
			return nil, err
		}
		damage = fmt.Errorf("%w; %s: %s", damage, object.Name, err.Error())
	}
	return nil, damage
}

func decodeLayer(data []byte, copies []store.Object) (*layer, error) {
	reader, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	text, err := io.ReadAll(reader)
	if err != nil {
		return nil, err
	}
	l := &layer{copies: copies, size: len(text)}
	return l, json.Unmarshal(text, &l.changes)
}
