package safe

import (
	"errors"
	"strings"
	"testing"

	"codeintel/internal/model"
)

func TestAPanicIsTheWaitersError(t *testing.T) {
	tasks, ctx := NewTasks(t.Context(), 2)
	tasks.Go(func() error {
		<-ctx.Done()
		return errors.New("cancelled by the other")
	})
	tasks.Go(func() error { panic("out of range") })
	err := tasks.Wait()
	if !model.Is(err, model.Internal) || !strings.Contains(err.Error(), "out of range") ||
		!strings.Contains(err.Error(), "safe_test.go") {
		t.Errorf("got %v", err)
	}
}

func TestAPanicEndsOnlyItsOwnWork(t *testing.T) {
	var group Group
	finished := false
	group.Go(func() { panic("out of range") })
	group.Go(func() { finished = true })
	group.Wait()
	if !finished {
		t.Error("the other work did not finish")
	}
}
