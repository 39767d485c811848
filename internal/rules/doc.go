// Package rules holds the tests that keep the source to the rules of docs/architecture.md
// which no linter can express.
package rules
