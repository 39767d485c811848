// Command search measures retrieval.
//
//	go run ./bench/search relevance [-model DIR] [-v] LABELS CHECKOUTS
//
// LABELS holds repos.tsv and queries/NAME.tsv in the form that docs/search.md
// describes, and CHECKOUTS a folder NAME for each repository.
package main

import (
	"fmt"
	"os"
)

func main() {
	commands := map[string]func([]string) error{"relevance": relevance}
	if len(os.Args) < 2 || commands[os.Args[1]] == nil {
		fmt.Fprintln(os.Stderr, "usage: search relevance …; see the comment in bench/search/main.go")
		os.Exit(2)
	}
	if err := commands[os.Args[1]](os.Args[2:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}
