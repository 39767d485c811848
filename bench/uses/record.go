package main

import (
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"codeintel/internal/syntax"
	"codeintel/internal/text"
)

var (
	//go:embed sitecustomize.py
	pythonRecorder []byte
	//go:embed recorder.cjs
	nodeRecorder []byte
)

// place is a line of a file of the project.
type place struct {
	path string
	line int
}

// call is a line that called a function. With held, the function's name is only a variable's there.
type call struct {
	place
	held bool
}

// function is named at or below its place.
type function struct {
	place
	name string
}

// recordedCalls gives the lines that called each function under -source while the tests ran.
func recordedCalls(ctx context.Context, dir, scratch string) (map[function][]call, error) {
	recording := cmp.Or(*keep, filepath.Join(scratch, "calls.tsv"))
	if _, err := os.Stat(recording); err != nil {
		if err := record(ctx, dir, scratch, recording); err != nil {
			return nil, err
		}
	}
	content, err := os.ReadFile(recording)
	calls := map[function][]call{}
	for line := range strings.Lines(string(content)) {
		fields := strings.Split(strings.TrimSpace(line), "\t")
		from, _ := strconv.Atoi(fields[1])
		declared, _ := strconv.Atoi(fields[3])
		caller := call{place{fields[0], from}, fields[len(fields)-1] == "True"}
		callee := function{place{fields[2], declared}, fields[4]}
		if strings.HasPrefix(callee.path+"/", *source+"/") && !slices.Contains(calls[callee], caller) {
			calls[callee] = append(calls[callee], caller)
		}
	}
	return calls, err
}

// record runs the tests in a copy of the project.
func record(ctx context.Context, dir, scratch, recording string) error {
	copied := filepath.Join(scratch, "project")
	if err := os.CopyFS(copied, os.DirFS(dir)); err != nil {
		return err
	}
	if err := instrument(ctx, copied); err != nil {
		return err
	}
	for name, content := range map[string][]byte{"sitecustomize.py": pythonRecorder, "recorder.cjs": nodeRecorder} {
		if err := os.WriteFile(filepath.Join(scratch, name), content, 0o600); err != nil {
			return err
		}
	}
	recording, err := filepath.Abs(recording)
	if err != nil {
		return err
	}
	tests := exec.CommandContext(ctx, "sh", "-c", *command)
	tests.Dir = copied
	tests.Env = append(os.Environ(), "RECORDED_CALLS="+recording,
		"PYTHONPATH="+scratch+":"+filepath.Join(copied, filepath.Dir(*source)),
		"NODE_OPTIONS=--require "+filepath.Join(scratch, "recorder.cjs"))
	output, err := tests.CombinedOutput()
	if err != nil { // the calls that they made are no less real
		log.Printf("the tests ended with %v:\n%s", err, output[max(0, len(output)-600):])
	}
	return nil
}

// instrument has each named JavaScript function under -source report its calls. No line moves.
func instrument(ctx context.Context, dir string) error {
	parsers := syntax.NewPool(1)
	defer parsers.Close()
	return filepath.WalkDir(filepath.Join(dir, *source), func(path string, _ fs.DirEntry, err error) error {
		if err != nil || syntax.LanguageOf(path) != "javascript" {
			return err
		}
		content, err := text.Read(path)
		if err != nil {
			return err
		}
		code := content.String()
		tree, err := parsers.Tree(ctx, path, code)
		if err != nil {
			return err
		}
		for _, body := range slices.Backward(tree.Find("statement_block")) {
			name := nameOfFunction(body.Up())
			if name == nil {
				continue
			}
			callee := fmt.Sprintf("%s\t%d\t%s", path[len(dir)+1:], content.Position(name.Start).Line, name.Text())
			code = fmt.Sprintf("%sglobalThis.recordCall?.(%q);%s", code[:body.Start+1], callee, code[body.Start+1:])
		}
		return os.WriteFile(path, []byte(code), 0o600)
	})
}

func nameOfFunction(n *syntax.Node) *syntax.Node {
	if !n.Is("function_declaration", "method_definition", "function_expression", "arrow_function") {
		return nil
	}
	if n.Is("function_declaration", "method_definition") {
		return n.Child("name")
	}
	holder := n.Up()
	return cmp.Or(holder.Child("name"), holder.Child("key"), holder.Child("left").Child("property"), n.Child("name"))
}
