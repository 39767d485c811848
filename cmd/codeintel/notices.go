package main

import (
	"encoding/json"
	"strings"

	"codeintel/core"
	"codeintel/httpapi"
)

// toldLines are the notices that this command has printed.
var toldLines = map[string]bool{}

// tellNotices keeps them out of the standard output, which may be a diff or a script.
func tellNotices(reply httpapi.Both, err error) (httpapi.Both, error) {
	lines := noticesIn(reply).Lines()
	reply.Text = strings.TrimPrefix(reply.Text, lines)
	for line := range strings.Lines(lines) {
		if !toldLines[line] {
			toldLines[line] = true
			warn("%s", strings.TrimSpace(line))
		}
	}
	return reply, err
}

func noticesIn(reply httpapi.Both) core.Notices {
	var result struct{ Notices core.Notices }
	_ = json.Unmarshal(reply.Result, &result) // what is no object has none
	return result.Notices
}
