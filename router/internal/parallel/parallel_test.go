package parallel

import (
	"errors"
	"testing"
)

func TestTheErrorIsThatOfTheLowestIndex(t *testing.T) {
	errs := []error{errors.New("first"), errors.New("second")}
	secondIsDone := make(chan struct{})
	err := For(t.Context(), len(errs), len(errs), func(i int) error {
		if i == 0 {
			<-secondIsDone
		} else {
			close(secondIsDone)
		}
		return errs[i]
	})
	if !errors.Is(err, errs[0]) {
		t.Errorf("got %v", err)
	}
}
