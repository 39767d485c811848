package core_test

import (
	"strings"
	"testing"

	"codeintel/internal/model"
	"codeintel/internal/testbed"
)

// sinceHead is what `check --since HEAD` says.
func sinceHead(t *testing.T, p *testbed.Project) heard {
	t.Helper()
	return heardIn(t, p.Open(nil).Inspect("diagnostics", object{"since": "HEAD"}))
}

// A new file makes the earlier findings come from a copy of the checkout.
func TestCopyOfTheCheckoutHasItsOwnFilesAndTheRealSurroundings(t *testing.T) {
	t.Parallel()
	t.Run("absolute include folders", func(t *testing.T) {
		t.Parallel()
		p := testbed.NewProject(t, `-- include/lib.h --
int total(int x);
-- src/main.c --
#include "lib.h"
int main(void) { return total(1); }
`)
		p.Need("c")
		const database = `[{"directory": "$/build", "file": "$/src/main.c", "command": "cc -I$/include -c $/src/main.c"}]`
		p.Write("build/compile_commands.json", strings.ReplaceAll(database, "$", p.Dir))
		p.Commit()
		p.Write("include/lib.h", "int total(int x, int y);\n")
		p.Write("src/extra.c", "int extra;\n")
		sinceHead(t, p).want(t, 0, "src/main.c:2")
	})
	t.Run("a workspace's link, and settings from above", func(t *testing.T) {
		t.Parallel()
		p := testbed.NewProject(t, `-- .gitignore --
node_modules
-- package.json --
{"workspaces": ["packages/*"]}
-- tsconfig.json --
{"extends": "../base.json"}
-- packages/lib/package.json --
{"name": "@shop/lib", "types": "index.ts"}
-- packages/lib/index.ts --
export function total(x: number) {}
-- packages/app/main.ts --
import { total } from "@shop/lib";
total(1);
export const old: string = null;
`)
		p.Write("../base.json", `{"compilerOptions": {"strict": true, "module": "esnext", "moduleResolution": "bundler"}}`)
		link(t, p, "node_modules/@shop/lib", "packages/lib")
		p.Commit()
		p.Write("packages/lib/index.ts", "export function total(x: number, y: number) {}\n")
		p.Write("packages/app/extra.ts", "export {};\n")
		sinceHead(t, p).want(t, 0, "packages/app/main.ts:2")
	})
}

func TestChangeIsFollowedThroughWhatIsNotChecked(t *testing.T) {
	t.Parallel()
	t.Run("links, ignored files, scripts and settings", func(t *testing.T) {
		t.Parallel()
		p := testbed.NewProject(t, `-- .gitignore --
generated.py
-- pyrightconfig.json --
{"ignore": ["legacy"]}
-- shared/__init__.py --
-- shared/money.py --
def total(x: int) -> None: ...
-- generated.py --
from shared.money import total as add_up
-- main.py --
from generated import add_up
add_up(1)
-- service/main.py --
from common.money import total
total(1)
-- legacy/old.py --
from shared.money import total
-- bin/report --
#!/usr/bin/env python3
from shared.money import total
-- bin/deploy --
#!/bin/sh
echo total
`)
		link(t, p, "service/common", "shared")
		p.Commit()
		p.Write("shared/money.py", "def total(x: int, y: int) -> None: ...\n")
		told := sinceHead(t, p).want(t, 0, "main.py:2", "service/main.py:2")
		told.wantGap(t, model.GapExcluded, "legacy/old.py")
		told.wantGap(t, model.GapUnread, "bin/report")
		if strings.Contains(told.text, "deploy") {
			t.Errorf("a shell script is named:\n%s", told.text)
		}
	})
	t.Run("fragments and templates", func(t *testing.T) {
		t.Parallel()
		p := testbed.NewProject(t, `-- ops.tbl --
ADD, SUB
-- all.inc --
enum op {
#include "ops.tbl"
};
-- ops.cpp --
#include "all.inc"
int last() { return SUB; }
-- box.hpp --
template <class T> int size(T x) { return 1; }
-- main.cpp --
#include "box.hpp"
int main() { return size(1); }
-- kernel.cu --
#include "box.hpp"
`)
		p.Need("cpp")
		p.Commit()
		p.Write("ops.tbl", "ADD\n")
		p.Write("box.hpp", "template <class T> int size(T x) { return x.size(); }\n")
		sinceHead(t, p).want(t, 0, "ops.cpp:2", "main.cpp:2").wantGap(t, model.GapUnread, "kernel.cu")
	})
	t.Run("globals", func(t *testing.T) {
		t.Parallel()
		const setUp = "export const ready = true;\ndeclare global { interface String { shout(): string } }\n"
		p := testbed.NewProject(
			t,
			"-- tsconfig.json --\n{}\n-- main.ts --\nexport const s = 'a'.shout();\n-- setup.ts --\n"+setUp,
		)
		p.Commit()
		p.Write("setup.ts", "export const ready = true;\n")
		sinceHead(t, p).want(t, 0, "main.ts:1")
	})
}
