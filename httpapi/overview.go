package httpapi

import (
	"net/http"

	"codeintel/core"
	"codeintel/core/refactor"
)

// overviewRoutes serve a person's view of a project. No tool reaches them.
func overviewRoutes() []route {
	return []route{
		{
			http.MethodPost, contextPath + "/problems",
			"The project's known findings. Starts to renew those that are stale.",
			nil, core.Problems{}, answerWith(core.ShowProblems),
		},
		{
			http.MethodPost, contextPath + "/debuggers", "The context's debug sessions.",
			nil, core.Debuggers{}, answerWith(core.ShowDebuggers),
		},
		{
			http.MethodPost, contextPath + "/applied", "The project's edits that can be undone, whoever applied them.",
			nil, refactor.History{}, answerWith(core.ShowApplied),
		},
		{
			http.MethodPost, contextPath + "/undo", "Take back one of those edits.",
			core.Undo{}, refactor.Applied{}, answerBody(core.UndoForUser),
		},
	}
}
