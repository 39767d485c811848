package golang

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"codeintel/dap"
	"codeintel/internal/model"
	"codeintel/lang"
)

// listedPackage is what go list says of a package.
type listedPackage struct {
	ImportPath, Dir                 string
	TestGoFiles, XTestGoFiles       []string
	Deps, TestImports, XTestImports []string
}

// choosePackage picks the one of a pattern's packages whose tests are debugged.
func choosePackage(ctx context.Context, c lang.Command, launch *lang.Launch, patterns []string) error {
	all, err := listPackages(ctx, c, slices.Concat(launch.RuntimeArgs, patterns))
	if err != nil {
		return err
	}
	var stopsIn []string
	for _, p := range all {
		if slices.ContainsFunc(c.Stops, func(file string) bool { return filepath.Dir(file) == p.Dir }) {
			stopsIn = append(stopsIn, p.ImportPath)
		}
	}
	var choices []lang.TestProgram
	for _, p := range all {
		if len(p.TestGoFiles)+len(p.XTestGoFiles) == 0 {
			continue
		}
		imported := slices.Concat(p.Deps, p.TestImports, p.XTestImports)
		isImported := func(path string) bool { return slices.Contains(imported, path) }
		choices = append(choices, lang.TestProgram{
			Name: p.ImportPath, Path: p.Dir, HoldsStop: slices.Contains(stopsIn, p.ImportPath),
			ReachesStop: slices.ContainsFunc(stopsIn, isImported),
		})
	}
	selects := slices.ContainsFunc(launch.Args, func(arg string) bool { return strings.HasPrefix(arg, "-test.run") })
	obvious := !selects && slices.ContainsFunc(choices, func(p lang.TestProgram) bool { return p.HoldsStop })
	if len(choices) > 1 && !obvious {
		choices, err = tryPackages(ctx, c, choices)
		if err != nil {
			return err
		}
	}
	if len(choices) == 0 {
		return model.Problemf(model.NotFound, "%s has no test to run; check the pattern and -run",
			strings.Join(patterns, " "))
	}
	chosen, note := lang.ChooseTestProgram(choices, "package")
	launch.Program, launch.Dir, launch.Note = chosen.Path, chosen.Path, note
	return nil
}

func listPackages(ctx context.Context, c lang.Command, arguments []string) (all []listedPackage, err error) {
	fields := "-json=ImportPath,Dir,TestGoFiles,XTestGoFiles,Deps,TestImports,XTestImports"
	printed, err := c.Output(ctx, append([]string{"list", "-e", fields}, arguments...)...)
	if err != nil {
		return nil, model.Problemf(dap.LaunchFailed, "the packages could not be listed: %v", err)
	}
	for decoder := json.NewDecoder(bytes.NewReader(printed)); decoder.More(); {
		var p listedPackage
		if err := decoder.Decode(&p); err != nil {
			return nil, fmt.Errorf("reading go list: %w", err)
		}
		all = append(all, p)
	}
	return all, nil
}

// tryPackages runs the command without a debugger, and keeps the packages that ran a test or failed.
func tryPackages(ctx context.Context, c lang.Command, choices []lang.TestProgram) ([]lang.TestProgram, error) {
	printed, err := c.Output(ctx, append([]string{"test", "-json"}, c.Words[2:]...)...)
	ran, failed := map[string]bool{}, map[string]bool{}
	for line := range bytes.Lines(printed) {
		var event struct{ Action, Package, Test string }
		_ = json.Unmarshal(line, &event) // older versions print build errors as text
		ran[event.Package] = ran[event.Package] || event.Test != ""
		failed[event.Package] = failed[event.Package] || event.Action == "fail"
	}
	var tried []lang.TestProgram
	for _, choice := range choices {
		choice.Tried, choice.Failed = true, failed[choice.Name]
		if choice.Failed || ran[choice.Name] {
			tried = append(tried, choice)
		}
	}
	if err != nil && !slices.ContainsFunc(tried, func(p lang.TestProgram) bool { return p.Failed }) {
		return nil, model.Problemf(dap.LaunchFailed, "no package could be chosen (%v); name one", err)
	}
	return tried, nil
}
