// Package panics keeps a fault in one request from ending the whole server.
package panics

import (
	"fmt"
	"runtime/debug"
)

// Catch runs some work and turns its panic into an error, with the stack after the first line.
// Work on any goroutine but a handler's own needs it, since nothing else recovers there.
func Catch(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	return work()
}
