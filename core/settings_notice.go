package core

import (
	"context"

	"codeintel/core/config"
	"codeintel/core/session"
)

func init() { noticeParts = append(noticeParts, lapsedSettings) }

func lapsedSettings(_ context.Context, c *session.Context) []string {
	if !c.LapsedConfig() {
		return nil
	}
	return []string{config.ProjectFile + " has changed since it was trusted, so only its limits on search count; " +
		"ask the user to run `codeintel trust` again, or to allow it in the panel's Setup tab"}
}
