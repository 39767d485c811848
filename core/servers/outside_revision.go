package servers

// OutsideRevision changes when anything does that the caller's servers have read beyond the watched tree.
func (rt *Router) OutsideRevision() (sum int64) {
	for _, route := range rt.knownRoutes() {
		sum += route.slot.outsideRevision()
	}
	return sum
}
