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
	"python: other meanings": `
-- lib.py --
import enum
def total(«|rate, »x): ...
class Base:
    def __init__(self, name=""«, size=0|»): ...
    def trim(self, a«, b=None|»): ...
    def start(self«|, delay»): ...
    def close(self«|, force»): ...
    def wrap(self):
        self.close = lambda: None
class Color(enum.Enum):
    def __init__(self, code«|, label»): ...
@autowired
class Service:
    def __init__(self«|, db»): ...
class Pooled(metaclass=Supplies):
    def __init__(self«|, pool»): ...
@dataclass
class Record:
    def __init__(self«|, key»): ...
-- a.py --
import threading, dataclasses, functools, typing
import lib
from lib import Base, Color, Service, Pooled, Record
Parent = Base
class Other:
    def start(self): ...
class Worker(threading.Thread, Base):
    def __init__(self):
        super().__init__(None, print)
        self.start()
class Threaded(threading.Thread): ...
class Mixed(Threaded, Base):
    def run(self):
        self.start()
class Typed(Base, typing.Generic[T]):
    def run(self):
        self.start()  # BREAKS
@dataclasses.dataclass
class Fields(Base):
    a: int
    b: int
class Leaf(Fields):
    def __init__(self):
        super().__init__(1, 2)
        self.start()  # BREAKS
class Holder:
    kind = Base
    total = lib.total
    def use(self, base: Base, kind: type[Base]):
        self.kind.trim(base, 1)
        Parent.trim(base, 1)
        kind.trim(base, 1)
        self.total(1)
        base.close()
def unbound(base):
    trim = Base.trim
    trim(base, 1)
def local(base):
    kind = Base
    kind.trim(base, 1)
def again():
    thing = Base()
    thing = Other()
    thing.start()
def cast(base: Base):
    typing.cast(Other, base).start()
def narrowed(base: Base):
    if isinstance(base, Other):
        base.start()
Color(1)
Service()
Pooled()
Record()  # BREAKS
-- patched.py --
from lib import Base
def use(base: Base):
    base.start = lambda: None
    base.start()
-- partial.py --
import functools
from lib import total
total = functools.partial(total, 2)
total(1)
-- later.py --
from lib import total
from outside import total
total(1)
-- inner.py --
from lib import total
def one():
    from outside import total
    total(1)
def two(all):
    for total in all:
        total(1)
def three():
    from lib import total
    total = bind(total)
    total(1)
-- star.py --
from lib import *
from outside import *
total(1)
`,
	"python: rebinding": `
-- lib.py --
def wrapped(«|db, »x): ...
wrapped = inject(wrapped)
def fast(«|db, »x): ...
def late(«|db, »x): ...
def set_up():
    global late
    late = inject(late)
def native(«|db, »x): ...
try:
    from speedups import native
except ImportError:
    pass
class Old:
    def make(a«, b=0|»): ...
    make = staticmethod(make)
    def send(self«|, to»): ...
class Kept(Old):
    send = functools.partialmethod(Old.send, "all")
class Getter(Old):
    @property
    def send(self): return print
-- compat.py --
try:
    from speedups import fast
except ImportError:
    from lib import fast
-- a.py --
from lib import wrapped, late, native, Old, Kept, Getter
from compat import fast
wrapped(1)
fast(1)
late(1)
native(1)
Old().make(1, 2)
Old().send()  # BREAKS
Kept().send()
Getter().send()
`,
	"typescript: declarations": `
-- lib.ts --
export class Cart { add(item: string«|, count: number») {} }
export interface Cart { add(item: string): void }
export interface Bus { on(name: string«|, run: () => void»): void; off(«|name: string»): void }
export function Badge(«|props: { n: number }») { return null }
export class Repo<T> { save(item: T«|, flush: boolean») {} }
export class Base { constructor(«|name: string») {} stop(«|now: boolean») {} }
-- more.ts --
import './lib'
declare module './lib' { interface Bus { on(name: string): void } }
-- a.tsx --
import { Cart, Bus, Badge, Repo, Base } from './lib'
type Loose = Omit<Base, 'stop'> & { stop(): void }
interface Wider extends Omit<Bus, 'off'> { off(): void }
class Sub extends Base {
  constructor() {
    super() // BREAKS
  }
  static stop() {}
  static all() { this.stop() }
}
class Plain extends Base {
  constructor(private bus: Bus) {
    super('plain')
    this.stop() // BREAKS
    const other = { stop() {}, run() { this.stop() } }
  }
}
export function use(cart: Cart, bus: Bus, repo: Repo<string>, loose: Loose, wider: Wider) {
  cart.add('x')
  bus.on('x')
  bus.off() // BREAKS
  repo.save('x') // BREAKS
  loose.stop()
  wider.off()
  return <Badge />
}
`,
	"typescript: other meanings": `
-- lib.ts --
export interface Api { get(a: number, b: number): void }
export const api: Api = { get(a«, b|») {} }
export const cast = { get: (a: number«, b: number|») => {} } as Api
export const bare = { get(a: number«, b: number|») {} }
export const late = {} as Api
late.get = (a: number«, b: number|») => {}
export class Signal<T = void> { emit(«|value: T») {} }
export class Impl implements Api { get(a: number«, b: number|») {} }
export class Two {
  constructor()
  constructor(a: string)
  constructor(a?: string«, b?: string|») {}
}
export function area(«|unit: string, »w: number) {}
export function bound(«|this: Window, »w: number) {}
function constructor(a: number«|, b: number») {}
-- a.ts --
import { Api, api, cast, bare, late, Signal, Impl, Two, area, bound } from './lib'
export function use(impl: Impl) {
  api.get(1, 2)
  cast.get(1, 2)
  late.get(1, 2)
  bare.get(1, 2) // BREAKS
  new Signal().emit()
  new Two('a')
  const declared: Api = new Impl()
  declared.get(1, 2)
  ;(impl as any).get(1, 2)
  ;(impl as Api).get(1, 2)
  ;(<Api>impl).get(1, 2)
  ;(area as any)(1)
  bound.call(window, 1)
}
export function loose() {
  const loose: any = new Impl()
  loose.get(1, 2)
}
export function retyped() {
  const area2: Function = area
  area2(1)
}
export function asserted() {
  const made = new Impl() as any
  made.get(1, 2)
}
export function silenced() {
  // @ts-expect-error
  area('wide')
}
export class Field {
  private held: Api
  private any: any = new Impl()
  constructor() { this.held = new Impl() }
  use() { this.held.get(1, 2); this.any.get(1, 2) }
}
-- unchecked.ts --
// @ts-nocheck
import { Impl } from './lib'
new Impl().get(1, 2)
`,
	"go: other meanings": `
-- go.mod --
module m
-- lib/lib.go --
package lib

type Inner struct{}
type Deep struct{ Inner }
type Near struct{}

func (Inner) Close(«|force bool») {}
func (Inner) Add(item any«, more ...any|») {}
func (Near) Close() {}
func Map[T any](«|first T») {}
-- lib/on_linux.go --
package lib

func Open(«|name string») {}
-- lib/on_darwin.go --
package lib

func Open() {}
-- main.go --
package main

import (
	"io"
	"os"

	"m/lib"
)

type both struct {
	lib.Deep
	lib.Near
}
type foreign struct {
	lib.Deep
	*os.File
}
type alias = lib.Inner

func use(b both, f foreign, d lib.Deep) {
	b.Close()
	f.Close()
	d.Close() // BREAKS
	lib.Open()
	Add := lib.Inner.Add
	Add(d.Inner, 1)
	alias.Add(d.Inner, 1)
	var closer io.Closer = f
	closer.Close()
}

func shadowed(d lib.Deep, all []io.Closer, v any) {
	for _, d := range all {
		d.Close()
	}
	switch d := v.(type) {
	case io.Closer:
		d.Close()
	}
	any(d).(io.Closer).Close()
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
