// Command search measures how well and how fast the index answers.
//
//	go run ./bench/search relevance [-model DIR] [-v] LABELS CHECKOUTS
//	go run ./bench/search speed [-model DIR] [-semble PROGRAM] [-codegraph PROGRAM] CODEINTEL PROJECT…
//
// LABELS holds repos.tsv and queries/NAME.tsv in the form that docs/search.md
// describes, and CHECKOUTS a folder NAME for each repository. CODEINTEL is the
// built program. Each PROJECT is copied before anything changes it.
package main

import (
	"fmt"
	"os"
)

func main() {
	commands := map[string]func([]string) error{"relevance": relevance, "speed": speed}
	if len(os.Args) < 2 || commands[os.Args[1]] == nil {
		fmt.Fprintln(os.Stderr, "usage: search relevance|speed …; see the comment in bench/search/main.go")
		os.Exit(2)
	}
	if err := commands[os.Args[1]](os.Args[2:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}
