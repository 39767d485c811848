package intel

import (
	"context"

	"codeintel/internal/model"
)

func architecture(context.Context, *view, Args) (Evidence, error) {
	return Evidence{}, model.Problemf(model.Unsupported, "this build has no call graph; use operation search or references")
}
