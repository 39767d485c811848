package toolchain

import (
	"context"
	"path/filepath"
	"time"

	"codeintel/internal/catalog"
	"codeintel/internal/model"
	"codeintel/internal/proc"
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

const cratesDeadline = 2 * time.Minute

// FetchRustCrates has the user's Cargo download what the standard library depends on. An
// untrusted project's server is offline, and without these it knows no type of the library.
func (s *Store) FetchRustCrates(ctx context.Context, r root.Root) error {
	rust, err := FindRust(ctx, r, s.env)
	manifest := filepath.Join(rust.Library, "Cargo.toml")
	if err != nil || !exists(manifest) { // older libraries have no manifest, and need nothing
		return err
	}
	cargo, err := FindProgram(ctx, catalog.Program{Name: "cargo", Install: "install Rust with rustup or your package manager"}, r, s.env)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, cratesDeadline)
	defer cancel()
	// The library's manifests use unstable keys.
	env := r.SafeEnv(s.env).With("RUSTC_BOOTSTRAP", "1").With("RUSTUP_AUTO_INSTALL", "0")
	next := "check that Cargo reaches its registry"
	if s.offline {
		env, next = env.With("CARGO_NET_OFFLINE", "true"), "unset CODEINTEL_OFFLINE"
	}
	argv := []string{cargo.Path, "fetch", "--quiet", "--locked", "--manifest-path", manifest}
	if _, err := proc.Output(ctx, proc.Spec{Argv: argv, Dir: rust.Library, Env: env}, 64<<10); err != nil {
		return model.Problemf(model.ToolMissing, "the crates that its standard library needs could not be fetched (%s); %s", gist(err.Error()), next)
	}
	return nil
}
