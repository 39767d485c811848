package toolchain

import (
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"

	"codeintel/internal/catalog"
	"codeintel/internal/model"
	"codeintel/internal/proc"
	"codeintel/internal/root"
)

// buildModule compiles a pinned Go command as binary. The pin covers the module's
// go.sum, and building inside the module holds every dependency to that.
func (c clients) buildModule(ctx context.Context, pkg catalog.Package, binary string, offline bool) error {
	program := catalog.Program{Name: "go", Install: "install Go, which builds this tool"}
	found, err := FindProgram(ctx, program, root.Root(c.dir), c.env)
	if err != nil {
		return err
	}
	goCommand := found.Path
	c.env = c.env.With("GOWORK", "off").With("GOFLAGS", "-mod=readonly").With("CGO_ENABLED", "0").Without("GOOS", "GOARCH")
	if offline {
		c.env = c.env.With("GOPROXY", "off")
	}
	c.announce("go, then building it (about a minute)")
	// On failure the reason is in the JSON too.
	argv := []string{goCommand, "mod", "download", "-json", pkg.Name + "@" + pkg.Version}
	output, err := proc.Output(ctx, proc.Spec{Argv: argv, Dir: c.dir, Env: c.env}, maxClientOutput)
	var module struct{ Dir, Sum, Error string }
	_ = json.Unmarshal(output, &module)
	switch {
	case err != nil && offline:
		return model.Problemf(model.ToolMissing,
			"it is not in Go's module cache and CODEINTEL_OFFLINE forbids a download; unset that")
	case err != nil:
		if module.Error == "" {
			module.Error = err.Error()
		}
		return model.Problemf(DownloadFailed, "go failed (%s); check the network and GOPROXY", Gist(module.Error))
	case module.Sum != pkg.Checksum:
		return model.Problemf(ChecksumMismatch,
			"the module does not match its pin (%s, but found %s), so nothing was changed; check GOPROXY",
			pkg.Checksum, module.Sum)
	}
	command := "./" + filepath.Clean(pkg.From)
	if _, err := c.run(ctx, goCommand, "build", "-C", module.Dir, "-buildvcs=false", "-o", binary, command); err != nil {
		return fmt.Errorf("building it: %w", err)
	}
	return nil
}
