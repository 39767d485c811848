package core_test

import (
	"strings"
	"testing"

	"codeintel/internal/testbed"
)

func TestAManifestThatIsTooLargeToReadIsNamed(t *testing.T) {
	t.Parallel()
	p := testbed.NewProject(t, "-- a.py --\ndef area(): ...\n")
	p.Write("setup.cfg", strings.Repeat("# filler\n", 2<<20))
	agent := p.Open(nil)
	const says = "over 16 MiB"
	testbed.WantText(t, agent.Inspect("diagnostics", map[string]any{"path": "a.py"}).Text(), "setup.cfg", says)
	testbed.WantText(t, agent.Inspect("references", map[string]any{"symbol": "area"}).Text(), "setup.cfg", says)
}
