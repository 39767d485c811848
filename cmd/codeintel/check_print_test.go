package main

import (
	"fmt"
	"strings"
	"testing"

	"codeintel/internal/model"
)

func TestManyFindingsAreGroupedAndCapped(t *testing.T) {
	var found []model.Diagnostic
	add := func(count int, severity model.Severity, message func(i int) string) {
		for i := range count {
			at := model.Location{Path: "a.py", Line: len(found) + 1, Column: 1}
			found = append(found, model.Diagnostic{Location: at, Severity: severity, Message: message(i)})
		}
	}
	add(300, model.Warning, func(i int) string { return fmt.Sprintf("%q may be None\nin detail", fmt.Sprint(i)) })
	add(31, model.Error, func(int) string { return "an argument is missing\nin detail" })
	add(900, model.Error, func(i int) string { return fmt.Sprintf("name%d is not defined", i) })

	text := strings.Join(findingLines(found, false, 1), "\n")
	for _, want := range []string{
		"error: an argument is missing; in detail (and 30 more places)",
		`warning: "0" may be None (and 299 more places)`,
		"299 warnings; --all prints every one",
	} {
		if !strings.Contains(text, want) || len(text) > 8000 {
			t.Fatalf("want %q in under 8 KB, got %d bytes:\n%s", want, len(text), text)
		}
	}
	if half := strings.Join(findingLines(found, false, 2), "\n"); len(half) > 4000 {
		t.Fatalf("one of two paths takes %d bytes", len(half))
	}
	if all, few := findingLines(found, true, 1), findingLines(found[:20], false, 1); len(all) != len(found) || len(few) != 20 {
		t.Fatalf("%d lines of all, and %d of 20", len(all), len(few))
	}
}
