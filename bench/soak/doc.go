// Package soak is a seeded stress run of the whole product through its HTTP API.
// Agents edit, ask, refactor, move files, run tests and debug at once while servers are killed and stopped
// and watches and writes are refused. An answer may be a refusal, but never wrong or missing.
//
// A refused move is repeated until it succeeds. The run asserts that:
//
//   - each current verdict, complete list and clean rename fits texts that the files had during the call;
//   - the tree equals the run's record of it before each save, and after each apply, undo and checkout;
//   - each refactoring and move is clean, writes exactly the expected bytes, and gives every byte back in its undo;
//   - a test run passes a harmless change, calls a harmful one's failure new, and leaves nothing in the tree;
//   - no call is silent for three minutes, gives a broken reply or fails as internal;
//   - no process, goroutine or descriptor is left once the contexts are deleted, or the host is closed;
//   - the least live heap and stacks of the last quarter exceed those of the second by at most 4 MiB,
//     apart from what mirrors a running server's libraries (the servers' own memory is not measured);
//   - each kind of move, verdict and outcome reaches a minimum count.
//
// The seed decides each agent's moves, but not how they interleave. It needs Linux and the build
// tag "soak": see `make soak`, with SOAK_SEED and SOAK_LENGTH. docs/extending.md has the results.
package soak
