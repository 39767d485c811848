package refactor

import (
	"context"

	"codeintel/internal/model"
)

// spelling lists the files of the call's checkout that its file's server handles and that spell a name.
func (c *call) spelling(ctx context.Context, name string) (model.Found[string], error) {
	routes, err := c.w.Servers.Routes(ctx, c.Path)
	if len(routes) == 0 {
		return model.Found[string]{}, err
	}
	return c.w.Analysis.Candidates(ctx, routes[0], c.Path, name)
}
