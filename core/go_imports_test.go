package core_test

import (
	"os"
	"testing"

	"codeintel/internal/testbed"
)

func TestABrokenGoImportIsAnErrorInEachFileThatHasIt(t *testing.T) {
	t.Parallel()
	p := testbed.NewProject(t, `-- go.mod --
module example.test/app

go 1.22
-- lib/lib.go --
package lib

const One = 1
-- a_windows.go --
package app

import _ "example.test/app/lib"
-- b.go --
package app

import "example.test/app/lib"

var _ = lib.One
-- c.go --
package app

import (
	"fmt"

	other "example.test/app/lib"
)

var _ = fmt.Sprint(other.One)
-- a_test.go --
package app

import "example.test/app/lib"

var _ = lib.One
`)
	p.Need("go")
	agent := p.Open(nil)
	agent.WantErrors("c.go")
	testbed.Must(t, os.RemoveAll(p.Path("lib")))
	agent.WantErrors("c.go", 6)
	agent.WantErrors("a_test.go", 3)
	agent.WantErrors("b.go", 3)
	p.Write("lib/lib.go", "package lib\n\nconst One = 1\n")
	agent.WantErrors("c.go")
}
