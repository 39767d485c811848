package httpapi_test

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"codeintel/core"
	"codeintel/httpapi"
	"codeintel/internal/testbed"
	"codeintel/internal/testbed/fakeserver"
)

type object = testbed.Object

type api struct {
	*testing.T
	url string
}

func serve(t *testing.T) (api, *testbed.Project, *httpapi.Server) {
	p := testbed.NewProject(t, "-- a.fake --\nfine\n")
	server := &httpapi.Server{Host: p.Host, Token: "token", Version: "test", Shutdown: func() {}}
	listening := httptest.NewServer(server.Handler())
	t.Cleanup(listening.Close)
	return api{t, listening.URL}, p, server
}

// want sends a request, with the token unless headers replace it, and checks the status and the reply's text.
func (a api) want(status int, says, method, path, body string, headers ...string) string {
	a.Helper()
	request, err := http.NewRequestWithContext(a.Context(), method, a.url+path, strings.NewReader(body))
	testbed.Must(a, err)
	request.Header.Set("Authorization", "Bearer token")
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	if host := request.Header.Get("Host"); host != "" {
		request.Host = host
	}
	response, err := http.DefaultClient.Do(request)
	testbed.Must(a, err)
	defer func() { _ = response.Body.Close() }()
	reply, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode != status || !strings.Contains(string(reply), says) {
		a.Fatalf("%s %s gave %d %s (%v); want %d and %q", method, path, response.StatusCode, reply, err, status, says)
	}
	return string(reply)
}

func TestEveryRouteNeedsTheTokenAndIsDescribed(t *testing.T) {
	a, _, server := serve(t)
	paths := server.OpenAPI()["paths"].(map[string]object)
	for _, tool := range core.Tools() {
		if paths["/v1/contexts/{id}/tools/"+tool.Name] == nil {
			t.Errorf("%s is not in the document", tool.Name)
		}
	}
	for path, operations := range paths {
		for method := range operations {
			for _, credential := range []string{"", "Bearer ", "Bearer wrong", "Basic token"} {
				a.want(401, "unauthorized", strings.ToUpper(method), path, "", "Authorization", credential)
			}
		}
	}
	a.want(200, `"openapi":"3.1.0"`, "GET", "/v1/openapi.json", "")
	a.want(403, "browsers", "GET", "/v1/health", "", "Origin", "http://localhost")
	a.want(403, "loopback", "GET", "/v1/health", "", "Host", "rebound.invalid")
	if _, _, err := httpapi.Listen(":0"); err == nil {
		t.Error("it listens on every address")
	}
}

func TestAContextFromOpeningToRelease(t *testing.T) {
	a, p, _ := serve(t)
	spec := core.Encode(object{"root": p.Dir, "owner": "chat",
		"config": object{"servers": object{"fake": fakeserver.New(t).Config()}}})
	var review struct{ ID, Fingerprint string }
	testbed.Must(t,
		json.Unmarshal([]byte(a.want(200, `"semantic":false`, "POST", "/v1/contexts", string(spec))), &review))
	at, check := "/v1/contexts/"+review.ID, `{"action": "diagnostics", "path": "a.fake"}`
	inspect := at + "/tools/code_inspect"

	a.want(200, `"code":"not_granted"`, "POST", inspect, check)
	a.want(409, "stale", "PUT", at+"/grants/semantic", `{"fingerprint": "old", "enabled": true}`)
	a.want(200, `"semantic":true`, "PUT", at+"/grants/semantic",
		`{"fingerprint": "`+review.Fingerprint+`", "enabled": true}`)
	a.want(200, "a.fake: clean", "POST", inspect, check, "Accept", "text/plain")
	a.want(200, `"diagnostics":[]`, "POST", inspect, check)

	a.want(400, "not valid JSON", "POST", inspect, `{"action": `)
	a.want(413, "over the limit", "POST", inspect, strings.Repeat(" ", httpapi.MaxRequestBytes+1))
	a.want(404, "unknown_tool", "POST", at+"/tools/guess", "{}")
	a.want(400, "did you mean paths", "POST", at+"/saved", `{"path": "a.fake"}`)
	a.want(400, "idle_seconds", "POST", "/v1/contexts",
		string(core.Encode(object{"root": p.Dir, "config": object{"idle_second": 1}})))
	a.want(400, "does not exist", "POST", "/v1/contexts", `{"root": "/no/such/folder"}`)
	a.want(400, "unknown field", "POST", "/v1/contexts",
		string(core.Encode(object{"root": p.Dir, "consent": []string{"semantic"}})))

	a.want(200, "ok", "PUT", at+"/secrets", `{"key": "hunter22"}`)
	p.Write("a.fake", "BAD hunter22\n")
	a.want(200, "§§secret(KEY)", "POST", inspect, check)
	a.want(200, `"resolved":0`, "POST", at+"/saved", `{"paths": ["a.fake"]}`)
	testbed.Eventually(t, "completion sends the agent back", func() bool {
		return strings.Contains(a.want(200, "", "POST", at+"/complete", ""), `"resume":true`)
	})
	a.want(200, `"state":"running"`, "GET", at, "")
	a.want(200, "ok", "DELETE", at, "")
	a.want(404, "no_context", "POST", inspect, check)
}
