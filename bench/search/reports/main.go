// Command reports measures how often a whole bug report leads to the file that its fix changed.
//
//	go run ./bench/search/reports [-cache DIR] [-v] REPORTS.csv OWNER__NAME=CLONE...
//
// REPORTS.csv has the columns instance_id (OWNER__NAME-NUMBER), problem_statement and patch,
// as SWE-bench has them. Each CLONE is a git repository with that project's history.
package main

import (
	"encoding/csv"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"slices"
	"strings"

	"codeintel/index/search"
	"codeintel/internal/syntax"
)

const cutoff = 10

// report is a bug report, with the number of the pull request that fixed it.
type report struct{ project, number, text, patch string }

// tally counts the reports whose file is first, in the top five and in the top ten.
type tally struct {
	reports    int
	ours, bm25 [3]int
}

func (t *tally) add(ours, bm25 int) {
	t.reports++
	for i, top := range []int{1, 5, cutoff} {
		if 0 < ours && ours <= top {
			t.ours[i]++
		}
		if 0 < bm25 && bm25 <= top {
			t.bm25[i]++
		}
	}
}

func (t *tally) print(name string) {
	fmt.Printf("%-22s %3d reports  top 1, 5, 10: ours %v, BM25 %v\n", name, t.reports, t.ours, t.bm25)
}

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	cache := flag.String("cache", "", "folder in which to keep each content's index between runs")
	verbose := flag.Bool("v", false, "show each report's ranks; 0 is past the tenth")
	flag.Parse()
	if flag.NArg() < 2 {
		return errors.New("name the table of reports, and a clone for each project")
	}
	reports, err := readReports(flag.Arg(0))
	if err != nil {
		return err
	}
	parsers := syntax.NewPool(0)
	defer parsers.Close()
	var all tally
	for _, argument := range flag.Args()[1:] {
		project, dir, _ := strings.Cut(argument, "=")
		c := &clone{dir: dir, cache: *cache, parsers: parsers}
		var own tally
		for _, r := range reports {
			if r.project != project {
				continue
			}
			ours, bm25, err := c.ranks(r)
			if errors.Is(err, errNoBase) {
				fmt.Printf("%s-%s is left out: %v\n", project, r.number, err)
				continue
			}
			if err != nil {
				return err
			}
			if *verbose {
				fmt.Printf("%s-%s %s ours %d, BM25 %d\n", project, r.number, r.fixedFile(), ours, bm25)
			}
			own.add(ours, bm25)
			all.add(ours, bm25)
		}
		own.print(project)
	}
	all.print("all")
	return nil
}

// ranks places the fixed file, from 1, among our hits and among BM25's files. Past the cutoff it is 0.
func (c *clone) ranks(r report) (ours, bm25 int, err error) {
	base, err := c.baseOf(r)
	if err == nil {
		err = c.moveTo(base)
	}
	if err != nil {
		return 0, 0, err
	}
	var files []*search.File
	for _, f := range c.files {
		files = append(files, f.searchable)
	}
	hits := search.Search(files, nil, r.text, cutoff, c.read)
	ours = slices.IndexFunc(hits, func(hit search.Hit) bool { return hit.Path == r.fixedFile() })
	return ours + 1, slices.Index(plainBM25(c.files, r.text), r.fixedFile()) + 1, nil
}

// fixedFile is the first that the patch changes. In SWE-bench Lite it is the only one.
func (r report) fixedFile() string {
	_, rest, _ := strings.Cut(r.patch, "--- a/")
	file, _, _ := strings.Cut(rest, "\n")
	return strings.TrimSpace(file)
}

// readReports sorts them by number, so that a clone's files change little from one to the next.
func readReports(path string) ([]report, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	rows, err := csv.NewReader(strings.NewReader(string(content))).ReadAll()
	if err != nil || len(rows) == 0 {
		return nil, errors.Join(errors.New(path+" is no table"), err)
	}
	id, text := slices.Index(rows[0], "instance_id"), slices.Index(rows[0], "problem_statement")
	patch := slices.Index(rows[0], "patch")
	if min(id, text, patch) < 0 {
		return nil, errors.New(path + " needs the columns instance_id, problem_statement and patch")
	}
	var reports []report
	for _, row := range rows[1:] {
		dash := strings.LastIndexByte(row[id], '-')
		reports = append(reports, report{row[id][:max(dash, 0)], row[id][dash+1:], row[text], row[patch]})
	}
	slices.SortFunc(reports, func(a, b report) int {
		return strings.Compare(fmt.Sprintf("%9s", a.number), fmt.Sprintf("%9s", b.number))
	})
	return reports, nil
}
