package java

import (
	"slices"
	"testing"

	"codeintel/internal/catalog"
)

// The deadlock is a race on two cores, so no run of the server can prove it absent.
func TestTheServersCommonPoolDoesNotDependOnTheCores(t *testing.T) {
	language, _ := catalog.Named("java")
	const workers = "--jvm-arg=-Djava.util.concurrent.ForkJoinPool.common.parallelism=4"
	if command := language.Servers[0].Command; !slices.Contains(command, workers) {
		t.Errorf("the command is %q", command)
	}
}
