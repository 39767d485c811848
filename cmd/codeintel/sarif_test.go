package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"codeintel/core"
	"codeintel/internal/model"
	"codeintel/internal/root"
	"codeintel/internal/testbed"
)

type sarifWords struct{ Text string }

type sarifRun struct {
	Tool struct {
		Driver struct {
			Rules []struct {
				ID                                      string
				ShortDescription, FullDescription, Help sarifWords
			}
		}
	}
	OriginalURIBaseIDs map[string]struct{ URI string }
	Invocations        []struct {
		ExecutionSuccessful        bool
		ToolExecutionNotifications []struct{ Message sarifWords }
	}
	Results []struct {
		RuleID, Level       string
		Message             sarifWords
		PartialFingerprints struct{ PrimaryLocationLineHash string }
		Locations           []struct {
			PhysicalLocation struct {
				ArtifactLocation struct{ URI, URIBaseID string }
				Region           struct{ StartLine, StartColumn, EndLine, EndColumn int }
			}
		}
	}
}

// sarifRunOf encodes a log, and checks what GitHub requires of every one.
func sarifRunOf(t *testing.T, projectRoot string, found ...model.Diagnostic) sarifRun {
	t.Helper()
	var log struct {
		Schema  string `json:"$schema"`
		Version string
		Runs    []sarifRun
	}
	testbed.Must(t, json.Unmarshal(core.Encode(sarif(projectRoot, found, nil)), &log))
	run := log.Runs[0]
	if log.Schema == "" || log.Version != "2.1.0" || run.Results == nil || run.Tool.Driver.Rules == nil {
		t.Fatalf("the log lacks a required property: %+v", log)
	}
	rules := map[string]bool{}
	for _, rule := range run.Tool.Driver.Rules {
		texts := []string{rule.ID, rule.ShortDescription.Text, rule.FullDescription.Text, rule.Help.Text}
		if slices.Contains(texts, "") || len(rule.ID) > 255 || rules[rule.ID] {
			t.Fatalf("a bad rule: %+v", rule)
		}
		rules[rule.ID] = true
	}
	for _, result := range run.Results {
		r := result.Locations[0].PhysicalLocation.Region
		ordered := r.EndLine > r.StartLine || r.EndLine == r.StartLine && r.EndColumn >= r.StartColumn
		placed := ordered && min(r.StartLine, r.StartColumn, r.EndColumn) >= 1
		if !rules[result.RuleID] || result.Level == "" || result.Message.Text == "" || !placed {
			t.Fatalf("a bad result: %+v", result)
		}
	}
	return run
}

func sarifFinding(path string, line int) model.Diagnostic {
	at := model.Location{Path: path, Line: line, Column: 1, EndLine: line, EndColumn: 2}
	return model.Diagnostic{Location: at, Severity: model.Error, Code: "wrong", Source: "checker", Message: "no"}
}

func TestSARIFPathsStartAtTheTopOfTheRepository(t *testing.T) {
	top := t.TempDir()
	testbed.Must(t, os.Mkdir(top+"/.git", 0o700))
	for _, test := range []struct{ root, path, uri, base string }{
		{"backend", "bad.py", "backend/bad.py", "ROOT"},
		{"backend", top + "/shared/x.py", "shared/x.py", "ROOT"},
		{".", "a:b #é%.py", "a%3Ab%20%23%C3%A9%25.py", "ROOT"},
		{".", "/outside/x.py", "file:///outside/x.py", ""},
	} {
		run := sarifRunOf(t, filepath.Join(top, test.root), sarifFinding(test.path, 1))
		got := run.Results[0].Locations[0].PhysicalLocation.ArtifactLocation
		base := run.OriginalURIBaseIDs["ROOT"].URI
		if got.URI != test.uri || got.URIBaseID != test.base || base != root.ToURI(top+"/") {
			t.Errorf("%s is at %+v of %v", test.path, got, run.OriginalURIBaseIDs)
		}
	}
	run := sarifRunOf(t, "/no/checkout", sarifFinding("a.py", 1))
	if got := run.Results[0].Locations[0].PhysicalLocation.ArtifactLocation.URI; got != "a.py" {
		t.Errorf("outside a checkout, a.py is at %s", got)
	}
}

func TestSARIFIsValidWhateverAServerLeftOut(t *testing.T) {
	sarifRunOf(t, t.TempDir())
	long, backward := sarifFinding("a.py", 1), sarifFinding("a.py", 3)
	long.Code = strings.Repeat("é", 300)
	backward.Column = 9
	bare := model.Diagnostic{Location: model.Location{Path: "a.py"}}
	if run := sarifRunOf(t, t.TempDir(), long, backward, bare, backward); len(run.Results) != 3 {
		t.Errorf("%d results for 3 different findings", len(run.Results))
	}
}

func TestSARIFKeepsTheMostUrgentOfTooManyAndSaysSo(t *testing.T) {
	var found []model.Diagnostic
	for line := range sarifResultLimit {
		warning := sarifFinding("a.py", line+1)
		warning.Severity = model.Warning
		found = append(found, warning)
	}
	run := sarifRunOf(t, t.TempDir(), append(found, sarifFinding("z.py", 1))...)
	successful := run.Invocations[0].ExecutionSuccessful
	if len(run.Results) != sarifResultLimit || run.Results[0].Level != "error" || successful {
		t.Fatalf("%d results, the first a %s; %+v", len(run.Results), run.Results[0].Level, run.Invocations)
	}
	testbed.WantText(t, run.Invocations[0].ToolExecutionNotifications[0].Message.Text, "left out")
}

func TestSARIFFingerprintsFollowALineThatMoves(t *testing.T) {
	dir := t.TempDir()
	fingerprint := func(content string, line int) string {
		testbed.Must(t, os.WriteFile(dir+"/a.py", []byte(content), 0o600))
		return sarifRunOf(t, dir, sarifFinding("a.py", line)).Results[0].PartialFingerprints.PrimaryLocationLineHash
	}
	const want = "774f62806f9bf426:1" // as GitHub's upload action computes it
	for line, content := range map[int]string{1: "x: int = '😀'\n", 3: "\rif y:\r\n\tx:int='😀'\r\n"} {
		if got := fingerprint(content, line); got != want {
			t.Errorf("line %d of %q has %q", line, content, got)
		}
	}
	repeated := strings.Repeat("wrong()\n", 50)
	if first, second := fingerprint(repeated, 1), fingerprint(repeated, 2); first == second {
		t.Errorf("two lines share %s", first)
	}
	if got := fingerprint("", 5); got != "" {
		t.Errorf("a line that is not there has %s", got)
	}
}
