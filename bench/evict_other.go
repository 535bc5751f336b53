//go:build !linux

package main

import (
	"errors"
	"os"
)

func evict(*os.File) error { return errors.New("a cold cache can be measured on Linux only") }
