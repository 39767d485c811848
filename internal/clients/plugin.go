package clients

import (
	_ "embed"
	"path/filepath"
)

// A plugin is the shared part and then a client's own.
var (
	//go:embed plugins/hook.js
	sharedPlugin string
	//go:embed plugins/opencode.js
	opencodePlugin string
	//go:embed plugins/omp.js
	ompPlugin string
)

// plugin is for a client that has plugins in place of hooks.
func (s Setup) plugin(folder, source string) file {
	settings := "const settings = " + encode(object{"program": s.Program, "quiet": s.Quiet}) + ";\n"
	return ownFile(filepath.Join(folder, "codeintel.js"), "hooks", "//", settings+"\n"+sharedPlugin+"\n"+source)
}
