//go:build soak && linux

package soak

import (
	"strings"

	"codeintel/core"
	"codeintel/core/testrun"
	tracing "codeintel/core/trace"
)

// traceJob wants the one call of the job's function, with the value that it reaches.
func (a *agent) traceJob() error {
	p := a.project
	var result tracing.Result
	arguments := object{"action": "trace", "functions": []string{p.job + ":work"}, "command": []string{p.runtime, p.job}}
	if err := a.call("code_test", arguments, &result); err != nil {
		return err
	}
	if result.Exit == nil {
		return a.notYet("the end of a traced program", result)
	}
	if result.Exit.Code != 0 || result.Calls != 1 || !strings.Contains(string(core.Encode(result.Trace)), `"42"`) {
		a.t.Fatalf("wrong trace:\n%s", result.Text())
	}
	return nil
}

// runTests wants a harmless change to pass, and then a harmful one of the same size to be the new failure.
func (a *agent) runTests() error {
	return a.mended(func(tree files) error {
		tested := []string{a.project.tested}
		result, err := a.test(tree.swapped(tested, "40 + 2", "41 + 1"))
		if err != nil {
			return err
		}
		if result.Status != testrun.NoNewFailure || result.Passed != 1 {
			a.t.Fatalf("wrong pass:\n%s", result.Text())
		}
		result, err = a.test(tree.swapped(tested, "40 + 2", "41 + 2"))
		if err != nil {
			return err
		}
		if result.NewCount != 1 || result.Passed != 0 || !strings.HasSuffix(result.New[0].Tests[0], "test_sum") {
			a.t.Fatalf("wrong failure:\n%s", result.Text())
		}
		return nil
	})
}

// test runs the suite in a tree until it has a verdict. The caller holds writing.
func (a *agent) test(tree files) (result testrun.Result, err error) {
	a.lay(tree)
	err = a.call("code_test", object{"action": "run", "command": strings.Fields(a.project.runner)}, &result)
	if err == nil && result.Status == testrun.Running {
		result = testrun.Result{}
		err = a.call("code_test", object{"action": "wait", "wait_seconds": 120}, &result)
	}
	if err == nil && !result.Complete {
		err = a.notYet("a test run's verdict", result)
	}
	return result, err
}
