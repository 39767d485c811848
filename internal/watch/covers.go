package watch

// Covers reports whether changes to a file would be seen.
func (w *Watcher) Covers(path string) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.tree.covers(path)
}
