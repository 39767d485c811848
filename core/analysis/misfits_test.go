package analysis

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"codeintel/internal/text"
)

// In these projects, «old|new» is an edit, and a line with BREAKS has a call that must be reported. No other may be.
var misfitProjects = map[string]string{
	"python: functions": `
-- lib.py --
def total(«|rate, »x, digits=2): ...
def scale(x«, factor|»): ...
def label(x, *, «prefix|start»=""): ...
def free(x«|, y=1»): ...
def rest(«|first, »*items, **options): ...
-- pkg/__init__.py --
from lib import total as summed
-- a.py --
import lib, pytest
from lib import total, scale, label, free, rest
from pkg import summed

def use(items):
    total(1)  # BREAKS
    total(2)  # BREAKS
    total(1, 2)
    total(1, x=2)
    total(1, digits=2)  # BREAKS
    lib.total(x=1)  # BREAKS
    summed(1)  # BREAKS
    total(*items)
    total()
    scale(1, 2)  # BREAKS
    label(1, prefix="a")  # BREAKS
    label(1)
    free(1)
    rest(a=1)  # BREAKS
    rest(1)
    print("total(1)")  # total(1)
    each = lambda total: total(1)
    with pytest.raises(TypeError):
        total(1)

def shadowed(total):
    total(1)
-- namesake.py --
def total(x): ...
total(1)
`,
	"python: methods": `
-- lib.py --
import functools
from typing import overload
class Base:
    def __init__(self, name«|, size»): ...
    def publish(self, event«|, topic»): ...
    def trim(self, a«, b=None|»): ...
    @inject
    def wrapped(self«|, db»): ...
    @overload
    def get(self, key«|, other»: int): ...
    def get(self, key«|, other»): ...
-- a.py --
from lib import Base
class Recipes(Base):
    def __init__(self):
        super().__init__("recipes")  # BREAKS
    def save(self, unknown):
        self.publish("saved")  # BREAKS
        if unknown:
            self.publish(  # BREAKS
                "twice")
        self.publish("mended", "topic")
        unknown.publish("perhaps")
        Base.trim(self, 1)
        self.wrapped()
        self.get(1)
        unbound = Base.trim
        unbound(self, 1)
def make(base: Base):
    base.publish("typed")  # BREAKS
    Base("name")  # BREAKS
`,
	"typescript": `
-- lib.ts --
export function area(«|unit: string, »w: number) {}
export const twice = (n: number«, m: number|») => n
export function done(«|result: void») {}
export function over(a: string«|, b: string»): void
export function over(a: any, b?: any) {}
export class Cart { constructor(«|owner: string») {} add(item: string«|, count: number») {} }
-- index.ts --
export * from './lib'
-- a.ts --
import { area as size, twice, done, over, Cart } from './index'
export function use(sizes: [number]) {
  size(1) // BREAKS
  sizes.forEach(() => size(2)) // BREAKS
  size(...sizes)
  twice(1, 2) // BREAKS
  done()
  over('a')
  const cart = new Cart() // BREAKS
  cart.add('x') // BREAKS
}
-- plain.js --
import { area } from './lib'
area(1)
`,
	"go": `
-- go.mod --
module m
-- lib/lib.go --
package lib

type Cart struct{}

func Area(«|unit string, »w int) {}
func Sum(«|first int, »more ...int) {}
func (c *Cart) Add(item string«, counts ...int|») {}
-- main.go --
package main

import "m/lib"

func pair() (string, int)

func main() {
	lib.Area(1) // BREAKS
	func() { lib.Area(2) }() // BREAKS
	lib.Area(pair())
	lib.Sum() // BREAKS
	lib.Sum(1)
	cart := &lib.Cart{}
	cart.Add("x", 1) // BREAKS
	(*lib.Cart).Add(cart, "x")
}
`,
}

// side resolves each «old|new» to one of the two.
func side(content string, which int) string {
	for {
		before, rest, found := strings.Cut(content, "«")
		if !found {
			return content
		}
		edit, after, _ := strings.Cut(rest, "»")
		content = before + strings.Split(edit, "|")[which] + after
	}
}

func TestScoutReportsJustTheCallsThatSurelyBreak(t *testing.T) {
	savings := map[string]func(string) string{
		"plain": func(content string) string { return content },
		"CRLF and BOM": func(content string) string {
			return text.BOM + strings.ReplaceAll(content, "\n", "\r\n")
		},
	}
	for name, archive := range misfitProjects {
		for saving, save := range savings {
			t.Run(name+", "+saving, func(t *testing.T) {
				dir, _ := filepath.EvalSymlinks(lay(t, archive))
				changes, want := applyMarkedEdits(t, dir, save)
				var got []string
				for _, d := range analyzerOn(t, dir).Scout(t.Context(), changes).Misfits {
					got = append(got, fmt.Sprint(filepath.Base(d.Path), ":", d.Line))
				}
				slices.Sort(got)
				slices.Sort(want)
				if !slices.Equal(got, want) {
					t.Errorf("got  %v\nwant %v", got, want)
				}
			})
		}
	}
}

func applyMarkedEdits(t *testing.T, dir string, save func(string) string) (changes Changes, breaking []string) {
	top, _ := filepath.Glob(dir + "/*.*")
	nested, _ := filepath.Glob(dir + "/*/*.*")
	for _, path := range slices.Concat(top, nested) {
		marked, _ := os.ReadFile(path)
		if filepath.Base(path) != "go.mod" {
			marked = []byte(save(string(marked)))
		}
		before, after := side(string(marked), 0), side(string(marked), 1)
		if err := os.WriteFile(path, []byte(after), 0o644); err != nil {
			t.Fatal(err)
		}
		if before != after {
			changes = append(changes, Change{Path: path, Before: text.New(before), After: text.New(after)})
		}
		for i, line := range strings.Split(after, "\n") {
			if strings.Contains(line, "BREAKS") {
				breaking = append(breaking, fmt.Sprint(filepath.Base(path), ":", i+1))
			}
		}
	}
	return changes, breaking
}
