package api

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// A Problem is the stable name of a kind of error.
type Problem string

// The kinds of error.
const (
	BadQuery       Problem = "bad-query"
	BadRequest     Problem = "bad-request"
	BadCursor      Problem = "bad-cursor"
	OverLimit      Problem = "over-limit"
	NotFound       Problem = "not-found"
	GenerationGone Problem = "generation-gone"
	NotReady       Problem = "not-ready"
	Incomplete     Problem = "incomplete"
	Overloaded     Problem = "overloaded"
	TimedOut       Problem = "timed-out"
	Internal       Problem = "internal"

	// These come from the HTTP server, not from a Service.
	Unauthorized     Problem = "unauthorized"
	Forbidden        Problem = "forbidden"
	RateLimited      Problem = "rate-limited"
	BodyTooLarge     Problem = "body-too-large"
	MethodNotAllowed Problem = "method-not-allowed"
)

// An Error is a failure that the caller is told about.
type Error struct {
	Problem Problem `cbor:"Problem"`
	Detail  string  `cbor:"Detail"`
	// Offset is the byte of a bad query where the error is.
	Offset *int `cbor:"Offset"`
	// Missing are the slices that an incomplete answer lacks.
	Missing []int `cbor:"Missing"`
	// Suggestion is what a bad query probably meant. Only a router sets it.
	Suggestion string `cbor:"-"`
}

func (e *Error) Error() string { return e.Detail }

// Errorf makes an Error.
func Errorf(problem Problem, format string, args ...any) *Error {
	return &Error{Problem: problem, Detail: fmt.Sprintf(format, args...)}
}

// WrapTimeout returns a TimedOut error in place of err if the context's deadline has passed.
func WrapTimeout(ctx context.Context, limit time.Duration, err error) error {
	if err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return Errorf(TimedOut, "the answer took longer than the limit of %v; narrow the query", limit)
	}
	return err
}
