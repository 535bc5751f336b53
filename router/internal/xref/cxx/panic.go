package cxx

import (
	"fmt"
	"runtime/debug"
)

// recoverPanic turns a bug in the front end into the error of one request. In a worker it would end the process.
func recoverPanic(path string, err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("analysing %q: %v\n%s", path, cause, debug.Stack())
	}
}
