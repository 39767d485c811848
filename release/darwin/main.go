// Command darwin type-checks every package and test as macOS would see it. `go vet`
// cannot, since it compiles what a package imports, and the parsers need Apple's C headers.
package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"strings"

	"golang.org/x/tools/go/packages"
)

// With cgo off this package lacks its C half, and is checked only through its users.
const needsC = "codeintel/internal/syntax"

func main() {
	ours, _ := os.Getwd()
	loaded, err := packages.Load(&packages.Config{
		Mode: packages.LoadAllSyntax, Tests: true,
		Env: append(os.Environ(), "GOOS=darwin", "GOARCH=arm64", "CGO_ENABLED=0"),
		ParseFile: func(files *token.FileSet, name string, source []byte) (*ast.File, error) {
			file, err := parser.ParseFile(files, name, source, parser.SkipObjectResolution|parser.ParseComments)
			if err == nil && strings.HasSuffix(name, ".go") && !strings.HasPrefix(name, ours+"/") {
				dropBodies(file)
			}
			return file, err
		},
	}, "./...")
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	status := 0
	for _, p := range loaded {
		if !strings.HasPrefix(p.PkgPath, needsC) {
			for _, problem := range p.Errors {
				fmt.Fprintln(os.Stderr, problem)
				status = 1
			}
		}
	}
	os.Exit(status)
}

// dropBodies spares the checker the inside of other people's functions.
func dropBodies(file *ast.File) {
	for _, declaration := range file.Decls {
		if function, ok := declaration.(*ast.FuncDecl); ok {
			function.Body = nil
		}
	}
}
