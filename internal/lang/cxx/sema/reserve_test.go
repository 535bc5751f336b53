package sema_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/tine-search/tine/internal/lang/cxx/sema"
)

// fullRepo has no memory for a large unit, so a request that asks for some waits until its end.
type fullRepo struct {
	flatRepo
	endRequest func()
}

func (r fullRepo) Reserve(context.Context) { r.endRequest() }

func TestOnlyALargeUnitReservesMemory(t *testing.T) {
	macro := "#define A" + strings.Repeat(" +1", 1000) + "\n"
	for _, c := range []struct {
		name, text string
		want       error
	}{
		{"small", "int x; int y = x" + strings.Repeat("+1", 10_000) + ";", nil},
		{"long", "int x; int y = x" + strings.Repeat("+1", 150_000) + ";", context.Canceled},
		{"expanded", macro + "int x; int y = x" + strings.Repeat(" A", 150) + ";", context.Canceled},
	} {
		ctx, cancel := context.WithCancel(t.Context())
		_, err := sema.Resolve(ctx, fullRepo{endRequest: cancel}, queryOfAllNames(sema.NewSource("a.c", c.text)))
		cancel()
		if !errors.Is(err, c.want) {
			t.Errorf("%s: got %v, want %v", c.name, err, c.want)
		}
	}
}
