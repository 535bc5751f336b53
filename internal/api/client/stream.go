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

// Stream asks search, references or diff for every entry, and gives each to emit as a line of JSON without its end.
// The line is good until emit returns. A stream that does not reach its last line is an error.
func (c *Client) Stream(ctx context.Context, route string, question any, emit func(line []byte) error) (*api.StreamEnd, error) {
	response, err := c.send(ctx, route, question, true)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if err := c.expect(response, "application/x-ndjson"); err != nil {
		return nil, err
	}
	lines := bufio.NewScanner(response.Body)
	lines.Buffer(make([]byte, 128<<10), math.MaxInt)
	lines.Split(wholeLines)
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

// wholeLines leaves out a last line that was cut short.
func wholeLines(data []byte, _ bool) (advance int, line []byte, err error) {
	if end := bytes.IndexByte(data, '\n'); end >= 0 {
		return end + 1, data[:end], nil
	}
	return 0, nil, nil
}
