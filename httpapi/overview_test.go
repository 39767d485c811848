package httpapi_test

import (
	"encoding/json"
	"strings"
	"testing"

	"codeintel/core"
	"codeintel/internal/testbed"
	"codeintel/internal/testbed/fakeserver"
)

func TestProblemsFollowTheProjectWhoeverWrites(t *testing.T) {
	a, p, _ := serve(t)
	p.Write("old/b.fake", "BAD\n")
	config := object{"servers": object{"fake": fakeserver.New(t).Config()}}
	opened := a.want(200, "", "POST", "/v1/contexts", string(core.Encode(object{"root": p.Dir, "config": config})))
	var review struct{ ID, Fingerprint string }
	testbed.Must(t, json.Unmarshal([]byte(opened), &review))
	at := "/v1/contexts/" + review.ID
	for _, route := range []string{"/problems", "/debuggers", "/applied"} {
		a.want(200, `"code":"not_granted"`, "POST", at+route, "")
	}
	a.want(200, `"code":"not_granted"`, "POST", at+"/undo", `{"id": "e1"}`)
	a.want(200, "", "PUT", at+"/grants/semantic", `{"fingerprint": "`+review.Fingerprint+`", "enabled": true}`)
	await := func(errors string) {
		t.Helper()
		testbed.Eventually(t, errors+" confirmed errors", func() bool {
			reply := a.want(200, "", "POST", at+"/problems", "")
			return strings.Contains(reply, `"errors":`+errors+`,"warnings":0,"unconfirmed":0`)
		})
	}
	await("0")

	p.Write("a.fake", "BAD\n")
	await("1")
	a.want(200, `"findings":[{"path":"a.fake","line":1`, "POST", at+"/source", `{"path": "a.fake", "line": 1}`)
	a.want(200, `"errors":1`, "POST", at+"/tools/code_inspect", `{"action": "diagnostics", "path": "old"}`)
	await("2")
	p.Write("a.fake", "fine\n")
	await("1")
}
