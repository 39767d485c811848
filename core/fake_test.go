package core_test

import (
	"maps"
	"testing"

	"codeintel/internal/testbed"
	"codeintel/internal/testbed/fakeserver"
)

type object = testbed.Object

// scene is a project served by one scripted server.
type scene struct {
	*testbed.Project
	agent  *testbed.Agent
	server *fakeserver.Server
}

func newScene(t *testing.T, settings object, habits ...string) scene {
	t.Helper()
	s := scene{Project: testbed.NewProject(t, "-- a.fake --\nfine\n"), server: fakeserver.New(t, habits...)}
	s.agent = s.Open(s.config(settings))
	return s
}

func (s scene) config(settings object) object {
	config := object{"servers": object{"fake": s.server.Config()}, "index": false}
	maps.Copy(config, settings)
	return config
}

// impatient is another context on the same server, whose calls give up after a second.
func (s scene) impatient() *testbed.Agent { return s.Open(s.config(object{"request_seconds": 1})) }
