package intel

import "context"

func impact(ctx context.Context, v *view, a Args) (Evidence, error) { return architecture(ctx, v, a) }
