// Package soak is a seeded stress run of the whole product through its HTTP API.
// Agents edit, ask, rename and debug at once while servers are killed and stopped and
// watches and writes are refused. An answer may be a refusal, but never wrong or missing.
//
// It needs Linux and the build tag "soak": see `make soak` and docs/validation.md.
package soak
