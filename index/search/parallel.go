package search

import "codeintel/internal/safe"

// inParallel runs count workers and waits for them. A worker's panic becomes the caller's,
// so that it fails that search and leaves no partial ranking.
func inParallel(count int, work func(worker int)) {
	var workers safe.Tasks
	for worker := range count {
		workers.Go(func() error {
			work(worker)
			return nil
		})
	}
	if err := workers.Wait(); err != nil {
		panic(err)
	}
}
