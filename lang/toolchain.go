package lang

import (
	"context"
	"errors"
	"fmt"

	"codeintel/internal/catalog"
	"codeintel/internal/root"
	"codeintel/toolchain"
)

// Toolchains is the part of a language whose servers need more of the user's machine than programs.
// It is asked only once those programs are found.
type Toolchains interface {
	// CheckToolchain says what the user must get by other means. It downloads nothing.
	CheckToolchain(ctx context.Context, tools *toolchain.Store, r root.Root) error
	// PrepareToolchain is CheckToolchain, and then downloads what can be.
	PrepareToolchain(ctx context.Context, tools *toolchain.Store, r root.Root) error
}

// Survey says whether a language's default servers could start. It downloads nothing.
// node is config `node`.
func Survey(
	ctx context.Context, tools *toolchain.Store, entry catalog.Language, node string, r root.Root,
) toolchain.LanguageStatus {
	status := tools.Survey(ctx, entry, node, r)
	part, found := partOf[Toolchains](entry.Name)
	if !found || status.Reason != "" {
		return status
	}
	if err := part.CheckToolchain(ctx, tools, r); err != nil {
		status.Ready, status.Reason = false, err.Error()
	}
	return status
}

// Install gets all that can be downloaded for some languages, or tools by their own names.
// It succeeds only if each language is then ready.
func Install(
	ctx context.Context, tools *toolchain.Store, names []string, node string, r root.Root,
	progress func(toolchain.Progress),
) error {
	problems := []error{tools.InstallLanguages(ctx, names, node, r, progress)}
	for _, name := range names {
		entry, _ := catalog.Named(name)
		part, found := partOf[Toolchains](entry.Name)
		if !found || tools.Survey(ctx, entry, node, r).Reason != "" {
			continue
		}
		if err := part.PrepareToolchain(ctx, tools, r); err != nil {
			problems = append(problems, fmt.Errorf("%s is not ready: %w", entry.Title, err))
		}
	}
	return errors.Join(problems...)
}
