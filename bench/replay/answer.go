package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"reflect"
	"slices"
	"time"

	"github.com/tine-search/tine/bench/internal/harness"
)

// An answer is a server's response, reduced to what two binaries must agree on.
type answer struct {
	status int
	// body is untyped JSON, so that fields which this checkout does not know are compared too.
	body   map[string]any
	cursor string
	took   time.Duration
}

// get sends a request. A 4xx status is an answer like any other, but a 5xx is an error.
func get(ctx context.Context, address string) (*answer, error) {
	a := &answer{status: http.StatusOK}
	var body bytes.Buffer
	start := time.Now()
	_, err := harness.Fetch(ctx, http.MethodGet, address, nil, &body)
	a.took = time.Since(start)
	statusErr, ok := errors.AsType[*harness.StatusError](err)
	if ok && statusErr.Code < http.StatusInternalServerError {
		a.status = statusErr.Code
		body.WriteString(statusErr.Body)
	} else if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(body.Bytes(), &a.body); err != nil {
		return nil, fmt.Errorf("%s: %w", address, err)
	}
	// Timings and work counters may change, and so may the wording of an error. An upgrade is a new generation.
	for _, key := range []string{"stats", "request_id", "detail", "generation"} {
		delete(a.body, key)
	}
	// A cursor is opaque, so only its presence is compared.
	if cursor, ok := a.body["next"].(string); ok {
		a.cursor = cursor
		a.body["next"] = "(cursor)"
	}
	return a, nil
}

// diffJSON returns a line for each place where two decoded JSON values differ. path names the values.
func diffJSON(path string, before, after any, ignoreNewFields bool) []string {
	switch before := before.(type) {
	case map[string]any:
		if after, ok := after.(map[string]any); ok {
			return diffObjects(path, before, after, ignoreNewFields)
		}
	case []any:
		if after, ok := after.([]any); ok {
			return diffArrays(path, before, after, ignoreNewFields)
		}
	}
	if reflect.DeepEqual(before, after) {
		return nil
	}
	return []string{fmt.Sprintf("%s: old %s, new %s", path, excerpt(before), excerpt(after))}
}

func diffObjects(path string, before, after map[string]any, ignoreNewFields bool) []string {
	var diffs []string
	for _, key := range slices.Sorted(maps.Keys(before)) {
		if value, ok := after[key]; ok {
			diffs = append(diffs, diffJSON(path+"."+key, before[key], value, ignoreNewFields)...)
		} else {
			diffs = append(diffs, fmt.Sprintf("%s.%s: only old has %s", path, key, excerpt(before[key])))
		}
	}
	for _, key := range slices.Sorted(maps.Keys(after)) {
		if _, ok := before[key]; !ok && !ignoreNewFields {
			diffs = append(diffs, fmt.Sprintf("%s.%s: only new has %s", path, key, excerpt(after[key])))
		}
	}
	return diffs
}

// diffArrays stops at the first element that differs, since an insertion would make all later ones differ too.
func diffArrays(path string, before, after []any, ignoreNewFields bool) []string {
	var diffs []string
	for i := 0; i < min(len(before), len(after)) && diffs == nil; i++ {
		diffs = diffJSON(fmt.Sprintf("%s[%d]", path, i), before[i], after[i], ignoreNewFields)
	}
	if len(before) != len(after) {
		diffs = append(diffs, fmt.Sprintf("%s: old has %d elements, new %d", path, len(before), len(after)))
	}
	return diffs
}

func excerpt(value any) string {
	text, _ := json.Marshal(value) // The value was decoded from JSON, so this cannot fail.
	return fmt.Sprintf("%.200s", text)
}
