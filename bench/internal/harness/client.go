package harness

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tine-search/tine/internal/api"
)

// client reuses connections and asks for no compression, so that timings measure the server. It uses no proxy.
var client = &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 64, DisableCompression: true}}

// A StatusError is a response with a status other than 200.
type StatusError struct {
	Code int
	Body string
}

func (e *StatusError) Error() string { return fmt.Sprintf("status %d: %s", e.Code, e.Body) }

// Open sends a request, and returns the response body if the status is 200.
func Open(ctx context.Context, method, address string, body []byte) (io.ReadCloser, error) {
	request, err := http.NewRequestWithContext(ctx, method, address, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	response, err := client.Do(request)
	if err != nil {
		return nil, err
	}
	if response.StatusCode != http.StatusOK {
		defer response.Body.Close()
		text, err := io.ReadAll(io.LimitReader(response.Body, 4096))
		statusErr := &StatusError{Code: response.StatusCode, Body: string(text)}
		return nil, errors.Join(fmt.Errorf("%s: %w", address, statusErr), err)
	}
	return response.Body, nil
}

// Fetch copies a response body to w, and returns the time until its last byte.
func Fetch(ctx context.Context, method, address string, body []byte, w io.Writer) (time.Duration, error) {
	start := time.Now()
	answer, err := Open(ctx, method, address, body)
	if err != nil {
		return 0, err
	}
	defer answer.Close()
	_, err = io.Copy(w, answer)
	return time.Since(start), err
}

// Route is the address of a route of the API, such as "search", on a server.
func Route(server, route string, parameters url.Values) string {
	return server + "/api/v1/" + route + "?" + parameters.Encode()
}

// Get asks a route of the API, and decodes its answer.
func Get[T any](ctx context.Context, server, route string, parameters url.Values) (*T, error) {
	var body bytes.Buffer
	if _, err := Fetch(ctx, http.MethodGet, Route(server, route, parameters), nil, &body); err != nil {
		return nil, err
	}
	answer := new(T)
	return answer, json.Unmarshal(body.Bytes(), answer)
}

// Stream asks a route of the API for every hit, and reads the answer with ReadStream.
func Stream(ctx context.Context, server, route string, parameters url.Values, visit func(*api.File)) error {
	body, err := Open(ctx, http.MethodGet, Route(server, route, parameters)+"&stream=true", nil)
	if err != nil {
		return err
	}
	defer body.Close()
	if err := ReadStream(body, visit); err != nil {
		return fmt.Errorf("%s: %w", parameters.Encode(), err)
	}
	return nil
}

// ReadStream gives each entry of a streamed answer to visit, and fails unless the stream says that it is complete.
func ReadStream(body io.Reader, visit func(*api.File)) error {
	for decoder := json.NewDecoder(body); ; {
		var entry struct {
			api.File
			api.Coverage
			Done bool `json:"done"`
		}
		switch err := decoder.Decode(&entry); {
		case err != nil:
			return fmt.Errorf("the stream ended early: %w", err)
		case entry.Done && !entry.Complete:
			return fmt.Errorf("the stream is missing slices %v", entry.Missing)
		case entry.Done:
			return nil
		}
		visit(&entry.File)
	}
}

// Metric returns the sum of a metric's series on a server.
func Metric(ctx context.Context, server, name string) (float64, error) {
	var page strings.Builder
	if _, err := Fetch(ctx, http.MethodGet, server+"/metrics", nil, &page); err != nil {
		return 0, err
	}
	sum := 0.0
	found := false
	for line := range strings.Lines(page.String()) {
		if !strings.HasPrefix(line, name+" ") && !strings.HasPrefix(line, name+"{") {
			continue
		}
		value, err := strconv.ParseFloat(strings.TrimSpace(line[strings.LastIndexByte(line, ' '):]), 64)
		if err != nil {
			return 0, err
		}
		sum += value
		found = true
	}
	if !found {
		return 0, fmt.Errorf("%s has no metric %s", server, name)
	}
	return sum, nil
}

// Quantile returns the q-quantile of samples, which must not be empty.
func Quantile(samples []time.Duration, q float64) time.Duration {
	sorted := slices.Sorted(slices.Values(samples))
	return sorted[min(int(q*float64(len(sorted))), len(sorted)-1)]
}
