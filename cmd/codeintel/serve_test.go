package main

import (
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"codeintel/internal/testbed"
)

func TestAnOlderMCPServerGoesOnInTheUpgradedSidecar(t *testing.T) {
	t.Parallel()
	user := newShell(t, testbed.NewProject(t, "-- a.txt --\nalpha\n"))
	older := user
	older.program = olderCommand
	client := sdk.NewClient(&sdk.Implementation{Name: "any", Version: "1"}, nil)
	session, err := client.Connect(t.Context(), &sdk.CommandTransport{Command: older.command("serve")}, nil)
	testbed.Must(t, err)
	defer func() { _ = session.Close() }()
	searchIn := func(wantVersion string) {
		t.Helper()
		search := &sdk.CallToolParams{Name: "code_intel", Arguments: testbed.Object{"query": "alpha"}}
		result, err := session.CallTool(t.Context(), search)
		testbed.Must(t, err)
		testbed.WantText(t, result.Content[0].(*sdk.TextContent).Text, "a.txt:1")
		if got := user.card().Version; got != wantVersion {
			t.Fatalf("the sidecar is of version %s, want %s", got, wantVersion)
		}
	}
	searchIn(olderVersion)
	user.run(0, "trust --show")
	searchIn(version)
}
