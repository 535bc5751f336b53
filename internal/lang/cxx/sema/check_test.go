package sema_test

import (
	"context"
	"errors"
	"runtime/debug"
	"testing"

	"github.com/tine-search/tine/internal/lang/cxx/sema"
	"github.com/tine-search/tine/internal/lang/cxx/types"
)

// What the checks decide is tested by what /port makes of them, in router/internal/enginetest/testdata/port.

func checkWith(ctx context.Context, source *sema.Source) (*sema.Report, error) {
	selection := sema.Selection{File: source, Offsets: source.Names(0, int32(len(source.Text)))}
	return sema.CheckUnit(ctx, flatRepo{"self": source}, source, []sema.Selection{selection})
}

// checkWhole checks what CheckUnit promises for any text: a file is checked or said not to be, and a failure says why.
func checkWhole(t *testing.T, source *sema.Source) {
	t.Helper()
	report, err := checkWith(t.Context(), source)
	if err != nil {
		t.Fatal(err)
	}
	file := report.Files[source.Path]
	if file == nil {
		if !report.IsCut {
			t.Fatal("the file was left out in silence")
		}
		return
	}
	for _, check := range file.Checks {
		if check.Holds == types.No && check.Reason == "" {
			t.Fatalf("%+v fails without a reason", check.CheckKey)
		}
	}
}

func TestCheckingHostileSourceIsBounded(t *testing.T) {
	defer debug.SetMaxStack(debug.SetMaxStack(64 << 20))
	for _, c := range hostileCases {
		t.Run(c.name, func(t *testing.T) {
			const limit = 1 << 29
			source := sema.NewSource("main.cpp", c.text(c.size))
			if bytes := allocatedBy(func() { checkWhole(t, source) }); bytes > limit {
				t.Errorf("size %d allocates %d bytes", c.size, bytes)
			}
		})
	}
}

func TestCheckingStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := checkWith(ctx, sema.NewSource("main.cpp", "int x; int y = x;")); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
