package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"codeintel/internal/model"
)

// whyNotStarted explains a sidecar that ended before it answered. On a full disk its log is empty too.
func whyNotStarted(logPath string) error {
	logged, _ := os.ReadFile(logPath)
	said := strings.TrimSpace(strings.TrimPrefix(string(logged), "codeintel: "))
	if said != "" {
		return fmt.Errorf("the sidecar did not start: %s", said)
	}
	if err := tryWriting(filepath.Dir(logPath)); err != nil {
		problem := model.AsProblem(err)
		return model.Problemf(problem.Code,
			"the sidecar did not start, as its state folder (CODEINTEL_HOME) cannot be written: %s", problem.Reason)
	}
	return errors.New("the sidecar did not start: it ended without a word; run `codeintel doctor`")
}
