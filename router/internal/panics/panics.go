// Package panics keeps a panic in one request from crashing the server.
package panics

import (
	"fmt"
	"runtime/debug"
)

// Catch calls work and turns a panic into an error, with the stack after the first line.
// Use it on every goroutine that a request starts: net/http recovers only on the handler's own.
func Catch(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	return work()
}
