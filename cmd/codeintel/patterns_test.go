package main

import (
	"regexp"
	"testing"

	"codeintel/internal/lazy"
)

func TestEveryLazyExpressionCompiles(t *testing.T) {
	if len(lazy.Declared()) == 0 {
		t.Fatal("no expression is declared")
	}
	for _, expression := range lazy.Declared() {
		if _, err := regexp.Compile(expression.String()); err != nil {
			t.Error(err)
		}
	}
}
