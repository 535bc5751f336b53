package main

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"sync"
	"time"
)

var client = &http.Client{
	Timeout:   time.Minute,
	Transport: &http.Transport{MaxIdleConnsPerHost: 1024, DisableCompression: true},
}

// An answer is an HTTP response without its "stats", which differ between servers.
type answer struct {
	status     int
	retryAfter bool
	body       []byte
	took       time.Duration
}

func get(ctx context.Context, address string) (*answer, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	start := time.Now()
	response, err := client.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	a := &answer{status: response.StatusCode, retryAfter: response.Header.Get("Retry-After") != ""}
	if a.body, err = io.ReadAll(response.Body); err != nil {
		return nil, err
	}
	a.took = time.Since(start)
	if from := bytes.LastIndex(a.body, []byte(`"stats":{`)); from >= 0 {
		a.body = append(a.body[:from], a.body[from+bytes.IndexByte(a.body[from:], '}'):]...)
	}
	return a, nil
}

// field decodes the last value of a JSON key without parsing the hits. It cannot match inside a string, where the
// quotes would be escaped.
func field[T bool | uint64 | string](a *answer, key string) (value T) {
	label := []byte(`"` + key + `":`)
	if at := bytes.LastIndex(a.body, label); at >= 0 {
		_ = json.NewDecoder(bytes.NewReader(a.body[at+len(label):])).Decode(&value)
	}
	return value
}

func (a *answer) Error() string { return fmt.Sprintf("status %d, %.300s", a.status, a.body) }

// An oracle gets the expected answers from tine serve, once for each request and generation.
type oracle struct {
	server string
	// known holds a hash of each answer by its address.
	known sync.Map
}

// check fails if the answer differs from the expected one. It sets noExpected if tine serve gave no answer.
func (o *oracle) check(ctx context.Context, target string, got *answer) (noExpected bool, err error) {
	address := o.server + target + "&generation=" + strconv.FormatUint(field[uint64](got, "generation"), 10)
	hash := sha256.Sum256(got.body)
	known, _ := o.known.Load(address)
	if known == hash {
		return false, nil
	}
	want, err := get(ctx, address)
	switch {
	case err != nil:
		return true, err
	case want.status != http.StatusOK:
		return true, fmt.Errorf("tine serve answers %s with %w", address, want)
	case !bytes.Equal(got.body, want.body):
		same := 0
		for same < min(len(got.body), len(want.body)) && got.body[same] == want.body[same] {
			same++
		}
		from := max(0, same-100)
		return false, fmt.Errorf("%s\n got …%.300s\nwant …%.300s", address, got.body[from:], want.body[from:])
	}
	o.known.Store(address, hash)
	return false, nil
}
