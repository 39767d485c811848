package toolchain

import (
	"context"
	"path/filepath"

	"codeintel/internal/catalog"
	"codeintel/internal/model"
	"codeintel/internal/root"
)

// Rust is the user's default Rust toolchain.
type Rust struct {
	Sysroot string
	// Library is the standard library's source, without which little can be resolved.
	Library string
}

// FindRust locates the toolchain that the user gets outside any project.
func FindRust(ctx context.Context, r root.Root, env root.Env) (Rust, error) {
	rustc, err := FindProgram(ctx, catalog.Program{Name: "rustc", Install: "install Rust with rustup or your package manager"}, r, env)
	if err != nil {
		return Rust{}, err
	}
	sysroot, err := ask(ctx, r.SafeEnv(env), rustc.Path, "--print", "sysroot")
	if err != nil {
		return Rust{}, model.Problemf(model.RuntimeMissing, "%s does not run (%s); run `rustup default stable`", rustc.Path, gist(err.Error()))
	}
	const source = "lib/rustlib/src/rust/library"
	for _, library := range []string{env.Get("RUST_SRC_PATH"), filepath.Join(sysroot, source), filepath.Join("/usr", source)} {
		if filepath.IsAbs(library) && exists(filepath.Join(library, "core")) {
			return Rust{Sysroot: sysroot, Library: library}, nil
		}
	}
	return Rust{}, model.Problemf(model.RuntimeMissing,
		"the source of Rust's standard library is not in %s; run `rustup component add rust-src`, or set RUST_SRC_PATH", sysroot)
}
