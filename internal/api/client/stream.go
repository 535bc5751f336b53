package client

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"

	"github.com/tine-search/tine/internal/api"
)

// Stream calls the route search, references or diff, and passes each entry to emit as JSON without a line end.
// The line is valid until emit returns. A stream that lacks its final line is an error.
func (c *Client) Stream(
	ctx context.Context, route string, request api.Request, emit func(line []byte) error,
) (*api.StreamEnd, error) {
	response, err := c.send(ctx, route, request, true)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if err := c.checkContentType(response, "application/x-ndjson"); err != nil {
		return nil, err
	}
	lines := bufio.NewScanner(response.Body)
	lines.Buffer(make([]byte, 128<<10), math.MaxInt)
	lines.Split(scanCompleteLines)
	for lines.Scan() {
		switch line := lines.Bytes(); {
		case bytes.HasPrefix(line, []byte(`{"done":`)):
			var end api.StreamEnd
			return &end, json.Unmarshal(line, &end)
		case bytes.HasPrefix(line, []byte(`{"error":`)):
			var failure api.StreamFailure
			if err := json.Unmarshal(line, &failure); err != nil {
				return nil, err
			}
			return nil, failure.Error.Err()
		default:
			if err := emit(line); err != nil {
				return nil, err
			}
		}
	}
	cause := lines.Err()
	if cause == nil {
		cause = errors.New("its last line is missing")
	}
	return nil, fmt.Errorf("the answer of %s broke off: %w", c.base.Redacted(), cause)
}

// scanCompleteLines leaves out a last line that was cut short.
func scanCompleteLines(data []byte, _ bool) (advance int, line []byte, err error) {
	if end := bytes.IndexByte(data, '\n'); end >= 0 {
		return end + 1, data[:end], nil
	}
	return 0, nil, nil
}
