//go:build soak && linux

package soak

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// language is how a project's sources are spelled. Each has a library of one
// function, and users that import and call it.
type language struct {
	extension, comment        string
	declare, imports, call    string // formats of the function's name, and its parameters or arguments
	parameter, assign         string
	debugger, job, jobProgram string
	runtime                   string
	settings                  files
	// An extraction of the second line of whole leaves split.
	whole, split string
	// suite is a module, and a test that wants 42 of it.
	suite          files
	tested, runner string
}

var python = language{
	extension: ".py", comment: "#",
	declare: "def %s(%s) -> int: return p0", imports: "from lib import %s", call: "result = %s(%s)",
	parameter: "p%d: int", assign: "count: int = %s",
	runtime: "python3", debugger: "python", job: "job.py", jobProgram: `import os
def work():
    pid, total = os.getpid(), 40
    total += 2
    print("total", total)
work()
`,
	whole: `def area(side: int) -> int:
    square = side * side
    return square + 1
`,
	split: `def squared(side: int):
    square = side * side
    return square


def area(side: int) -> int:
    square = squared(side)
    return square + 1
`,
	tested: "price.py", runner: "python3 -m unittest test_price",
	suite: files{"price.py": "def price():\n    return 40 + 2\n", "test_price.py": `import unittest
from price import price
class Price(unittest.TestCase):
    def test_sum(self): self.assertEqual(price(), 42)
`},
}

var typescript = language{
	extension: ".ts",
	comment:   "//",
	declare:   "export function %s(%s): number { return p0; }",
	imports:   `import { %s } from "../lib";`,
	call:      "export const result = %s(%s);",
	parameter: "p%d: number",
	assign:    "export const count: number = %s;",
	settings:  files{"tsconfig.json": `{"compilerOptions": {"strict": true, "lib": ["es5"], "types": []}}`},
	runtime:   "node",
	debugger:  "node",
	job:       "job.js",
	jobProgram: `"use strict";
function work() {
  let pid = process.pid, total = 40;
  total += 2;
  console.log("total", total); }
work();
`,
	whole: `export function area(side: number): number {
  const square = side * side;
  return square + 1;
}
`,
	split: `export function area(side: number): number {
  const square = squared(side);
  return square + 1;
}

function squared(side: number) {
  const square = side * side;
  return square;
}
`,
	tested: "price.js", runner: "node --test price.test.js",
	suite: files{"price.js": "exports.price = () => 40 + 2;\n", "price.test.js": `const { price } = require("./price.js");
require("node:test")("test_sum", () => require("node:assert").equal(price(), 42));
`},
}

// jobLine is where both jobs have a total of 40, and add 2.
const jobLine = 4

// source is what one save puts in a file.
type source struct {
	function string
	arity    int
	wrong    bool // it has a type error of its own
	padding  int  // blank lines, which move the findings
	revision int64
}

// text has characters and line ends that a careless edit would damage, and no final newline.
func (l language) text(file string, s source) string {
	var parameters, arguments []string
	for i := range s.arity {
		parameters, arguments = append(parameters, fmt.Sprintf(l.parameter, i)), append(arguments, "1")
	}
	lines := append([]string{fmt.Sprintf("%s é😀 revision %06d", l.comment, s.revision)}, make([]string, s.padding)...)
	if file == l.library() {
		lines = append(lines, fmt.Sprintf(l.declare, s.function, strings.Join(parameters, ", ")))
	} else {
		lines = append(
			lines,
			fmt.Sprintf(l.imports, s.function),
			fmt.Sprintf(l.call, s.function, strings.Join(arguments, ", ")),
		)
	}
	value := "1234567" // as long as the wrong one, so that a file's size tells nothing
	if s.wrong {
		value = wrongValue
	}
	lineEnd := "\n"
	if strings.HasSuffix(file, "b"+l.extension) {
		lineEnd = "\r\n"
	}
	return strings.Join(append(lines, fmt.Sprintf(l.assign, value)), lineEnd)
}

func (l language) library() string { return "lib" + l.extension }

const wrongValue = `"wrong"`

var signature = regexp.MustCompile(`(fn_\d+)\(([^)]*)\)`)

// functionOf is the function that a text declares or calls; none if the text is empty.
func functionOf(text string) (name string, arity int) {
	if found := signature.FindStringSubmatch(text); found != nil {
		return found[1], strings.Count(found[2], ",") + 1
	}
	return "", 0
}

var importLine = regexp.MustCompile(`from (?:"\.\./)?(lib|moved)\b`)

// libraryOf is the file from which a text imports the function. Only a move makes that another than the library.
func (l language) libraryOf(text string) string {
	if found := importLine.FindStringSubmatch(text); found != nil {
		return found[1] + l.extension
	}
	return l.library()
}

// lacksImport reports whether a text calls the function without importing it.
func lacksImport(text string) bool {
	return strings.Contains(text, "result = fn_") && !importLine.MatchString(text)
}

// errorLines is the oracle: the lines of a text that have errors, given its library's text.
func errorLines(text, library string) (own, across []int) {
	declared, parameters := functionOf(library)
	used, arguments := functionOf(text)
	for i, line := range strings.Split(text, "\n") {
		switch {
		case strings.Contains(line, wrongValue), strings.Contains(line, "result =") && lacksImport(text):
			own = append(own, i+1)
		case strings.Contains(line, "import") && strings.Contains(line, "fn_") && used != declared,
			strings.Contains(line, "result =") && used == declared && arguments != parameters:
			across = append(across, i+1)
		}
	}
	return own, across
}

func sameLines(a, b []int) bool {
	return slices.Equal(slices.Compact(slices.Sorted(slices.Values(a))), slices.Sorted(slices.Values(b)))
}
