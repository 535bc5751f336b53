package syncstatus

import (
	"errors"
	"strings"
	"testing"

	"github.com/tine-search/tine/internal/storage/format"
	"github.com/tine-search/tine/internal/storage/store"
)

const owner = "keeper"

func storeWithStatus(t *testing.T, status string) store.Store {
	t.Helper()
	s, err := store.Open(t.TempDir())
	if err == nil {
		err = s.Replace(t.Context(), objectName(owner), strings.NewReader(status), int64(len(status)))
	}
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestAStatusThatNeedsANewerWriterIsReadButKept(t *testing.T) {
	s := storeWithStatus(t, `{"format":3,"min_reader":1,"min_writer":3,"failures":{"r":"no answer"},"more":1}`)
	for _, failures := range []Failures{nil, {"other": "gone"}} {
		if err := Write(t.Context(), s, owner, Status{Failures: failures}); !errors.Is(err, format.ErrTooNew) {
			t.Errorf("writing %v: %v", failures, err)
		}
	}
	if status, err := Read(t.Context(), s, owner); err != nil || status.Failures["r"] != "no answer" {
		t.Errorf("got %v, %v", status, err)
	}
}

func TestAStatusThatNeedsANewerReaderIsRefused(t *testing.T) {
	s := storeWithStatus(t, `{"format":3,"failures":{"r":"no answer"}}`)
	if status, err := Read(t.Context(), s, owner); !errors.Is(err, format.ErrTooNew) {
		t.Errorf("got %v, %v", status, err)
	}
}

func TestADamagedStatusIsReplaced(t *testing.T) {
	s := storeWithStatus(t, `{"format":`)
	if err := Write(t.Context(), s, owner, Status{Failures: Failures{"r": "gone"}}); err != nil {
		t.Fatal(err)
	}
	if status, err := Read(t.Context(), s, owner); err != nil || status.Failures["r"] != "gone" {
		t.Errorf("got %v, %v", status, err)
	}
}
