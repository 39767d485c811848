package toolchain

import (
	"context"
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/hashicorp/go-getter/v2"

	"codeintel/internal/catalog"
	"codeintel/internal/model"
)

const (
	maxArchiveFiles = 50_000
	maxArchiveBytes = 1 << 30
)

// archiveName is the name under which the registry's client saves a package.
func archiveName(registry catalog.Registry, pkg catalog.Package) string {
	if registry == catalog.PyPI {
		return strings.ReplaceAll(pkg.Name, "-", "_") + "-" + pkg.Version + "-" + pkg.Wheel + ".whl"
	}
	return strings.NewReplacer("@", "", "/", "-").Replace(pkg.Name) + "-" + pkg.Version + ".tgz"
}

// unpack checks an archive against its pin, and only then extracts it as dir.
func unpack(ctx context.Context, archive string, pkg catalog.Package, dir string) error {
	if err := os.MkdirAll(filepath.Dir(dir), 0o755); err != nil {
		return err
	}
	// go-getter reads "?" and "//" in a path as syntax, so it gets a link with a plain name.
	plain, err := os.MkdirTemp("", "codeintel-archive-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(plain) }()
	link := filepath.Join(plain, "archive")
	target, err := filepath.Abs(archive)
	if err != nil {
		return err
	}
	if err := os.Symlink(target, link); err != nil {
		return err
	}
	format, extracted := "zip", dir
	if filepath.Ext(archive) == ".tgz" {
		format = "tgz"
	}
	if format == "tgz" || pkg.From != "" {
		extracted += ".unpacked"
	}
	options := url.Values{"archive": {format}, "checksum": {pkg.Checksum}}
	source := url.URL{Scheme: "file", Path: link, RawQuery: options.Encode()}
	client := getter.Client{
		Getters:       []getter.Getter{new(getter.FileGetter)},
		Decompressors: getter.LimitedDecompressors(maxArchiveFiles, maxArchiveBytes),
	}
	request := getter.Request{Src: source.String(), Dst: extracted, GetMode: getter.ModeDir, Copy: true, Umask: 0o022}
	_, err = client.Get(ctx, &request)
	var mismatch *getter.ChecksumError
	switch {
	case errors.As(err, &mismatch):
		return model.Problemf(ChecksumMismatch,
			"%s does not match its pin (%s, but found %x), so nothing was changed; "+
				"replace that file, or check your mirror and proxy",
			filepath.Base(archive), pkg.Checksum, mismatch.Actual)
	case err != nil:
		return model.Problemf(DownloadFailed, "%s cannot be unpacked (%v); check the free disk space and try again",
			filepath.Base(archive), err)
	case extracted == dir:
		return nil
	case pkg.From != "":
		return os.Rename(filepath.Join(extracted, pkg.From), dir)
	}
	return liftTopFolder(extracted, dir)
}

// liftTopFolder makes the single folder of an npm tarball, whatever its name, into dir.
func liftTopFolder(extracted, dir string) error {
	entries, err := os.ReadDir(extracted)
	if err != nil {
		return err
	}
	if len(entries) != 1 {
		return model.Problemf(model.Internal,
			"the tarball has %d top folders, not one; report this faulty pin", len(entries))
	}
	top := filepath.Join(extracted, entries[0].Name())
	return errors.Join(os.Chmod(top, 0o755), os.Rename(top, dir), os.Remove(extracted))
}
