package debug

import (
	"context"
	"fmt"

	"codeintel/core/launch"
	"codeintel/internal/model"
)

const shownCandidates = 6

// findFunction finds the one function that a symbol names, in one file or else in the whole project.
// The next summary tells of files that may hold another, but could not be read.
func (s *debuggee) findFunction(ctx context.Context, path, symbol string) (launch.Function, error) {
	found, err := launch.FindFunctions(ctx, s.owner, path, symbol)
	if model.Is(err, model.NotFound) {
		err = model.Problemf(model.NotFound, "%v, or give path and lines", err)
	}
	if err != nil {
		return launch.Function{}, err
	}
	if len(found.Items) == 1 {
		s.note(found.Gaps)
		return found.Items[0], nil
	}
	var candidates []string
	for _, f := range found.Items {
		name := f.NamePath + f.Signature
		candidates = append(candidates, fmt.Sprintf("%s (%s:%d)", name, s.owner.Root.Rel(f.Path), f.FirstLine))
	}
	return launch.Function{}, model.Problemf(model.InvalidArgument,
		"%d functions are named %s; give its class or path, or a line: %s",
		len(candidates), symbol, model.Some(candidates, shownCandidates))
}
