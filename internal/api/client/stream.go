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
	var end api.StreamEnd
	err := c.readLines(ctx, route, request, "stream", func(line []byte) (isLast bool, err error) {
		if bytes.HasPrefix(line, []byte(`{"done":`)) {
			return true, json.Unmarshal(line, &end)
		}
		return false, emit(line)
	})
	if err != nil {
		return nil, err
	}
	return &end, nil
}

// readLines passes the lines of a response to read, until that finds the last one or a line is an error.
func (c *Client) readLines(
	ctx context.Context, route string, request api.Request, mode string,
	read func(line []byte) (isLast bool, err error),
) error {
	response, err := c.send(ctx, route, request, mode)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if err := c.checkContentType(response, "application/x-ndjson"); err != nil {
		return err
	}
	lines := bufio.NewScanner(response.Body)
	lines.Buffer(make([]byte, 128<<10), math.MaxInt)
	lines.Split(scanCompleteLines)
	for lines.Scan() {
		if bytes.HasPrefix(lines.Bytes(), []byte(`{"error":`)) {
			var failure api.StreamFailure
			if err := json.Unmarshal(lines.Bytes(), &failure); err != nil {
				return err
			}
			return failure.Error.Err()
		}
		if isLast, err := read(lines.Bytes()); isLast || err != nil {
			return err
		}
	}
	cause := lines.Err()
	if cause == nil {
		cause = errors.New("its last line is missing")
	}
	return fmt.Errorf("the answer of %s broke off: %w", c.base.Redacted(), cause)
}

// scanCompleteLines leaves out a last line that was cut short.
func scanCompleteLines(data []byte, _ bool) (advance int, line []byte, err error) {
	if end := bytes.IndexByte(data, '\n'); end >= 0 {
		return end + 1, data[:end], nil
	}
	return 0, nil, nil
}
