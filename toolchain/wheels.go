package toolchain

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/go-getter/v2"
	"github.com/pelletier/go-toml/v2"

	"codeintel/internal/catalog"
	"codeintel/internal/model"
)

// fetchWheels saves each package under its archiveName. It verifies nothing.
func (c clients) fetchWheels(ctx context.Context, packages []catalog.Package) error {
	pip, found := c.findPip(ctx)
	if !found {
		if uv, found := c.find("uv"); found {
			return c.fetchWheelsWithUV(ctx, uv, packages)
		}
		return c.noWheelClient()
	}
	// That setting guards against installing, and a download installs nothing. It has two names.
	c.env = c.env.With("PIP_REQUIRE_VIRTUALENV", "false").With("PIP_REQUIRE_VENV", "false")
	c.announce("pip")
	for _, pkg := range packages {
		// The tags select the pinned file, whatever Python runs pip. A wheel runs no script.
		tag, _, _ := strings.Cut(pkg.Wheel[strings.LastIndex(pkg.Wheel, "-")+1:], ".")
		argv := slices.Concat(pip, []string{
			"download", "--quiet", "--no-input", "--disable-pip-version-check", "--no-deps", "--only-binary=:all:",
			"--platform=" + tag, "--python-version=3.13", "--dest=" + c.dir, pkg.Name + "==" + pkg.Version,
		})
		if _, err := c.run(ctx, argv...); err != nil {
			return err
		}
	}
	return nil
}

func (c clients) noWheelClient() error {
	return model.Problemf(model.RuntimeMissing,
		"neither pip nor uv runs from PATH (%s); install one, or set CODEINTEL_ARCHIVES to a folder of the archives",
		c.env.Get("PATH"))
}

func (c clients) findPip(ctx context.Context) ([]string, bool) {
	for _, command := range [][]string{{"pip3"}, {"pip"}, {"python3", "-m", "pip"}} {
		path, found := c.find(command[0])
		argv := append([]string{path}, command[1:]...)
		if found {
			if _, err := c.run(ctx, append(argv, "--version")...); err == nil {
				return argv, true
			}
		}
	}
	return nil, false
}

// fetchWheelsWithUV asks uv for each file's address, since it has no download command.
func (c clients) fetchWheelsWithUV(ctx context.Context, uv string, packages []catalog.Package) error {
	var wanted strings.Builder
	for _, pkg := range packages {
		wanted.WriteString(pkg.Name + "==" + pkg.Version + "\n")
	}
	// With a manifest here uv looks no higher for a project's settings.
	if err := errors.Join(
		os.WriteFile(filepath.Join(c.dir, "wanted.in"), []byte(wanted.String()), 0o600),
		os.WriteFile(filepath.Join(c.dir, "uv.toml"), nil, 0o600),
	); err != nil {
		return err
	}
	c.announce("uv")
	output, err := c.run(ctx, uv, "pip", "compile", "wanted.in", "--quiet", "--no-deps", "--no-build", "--universal",
		"--python-version=3.13", "--format=pylock.toml")
	if err != nil {
		return err
	}
	var lock struct {
		Packages []struct{ Wheels []struct{ URL string } }
	}
	_ = toml.Unmarshal(output, &lock)
	addresses := map[string]*url.URL{}
	for _, locked := range lock.Packages {
		for _, wheel := range locked.Wheels {
			if address, err := url.Parse(wheel.URL); err == nil {
				addresses[filepath.Base(address.Path)] = address
			}
		}
	}
	for _, pkg := range packages {
		name := archiveName(catalog.PyPI, pkg)
		if addresses[name] == nil {
			return model.Problemf(DownloadFailed, "uv names no address for %s; install pip, or %s", name, networkAdvice)
		}
		if err := getFile(ctx, addresses[name], filepath.Join(c.dir, name)); err != nil {
			return model.Problemf(DownloadFailed, "%s could not be fetched from %s (%v); %s",
				name, addresses[name].Host, err, networkAdvice)
		}
	}
	return nil
}

func getFile(ctx context.Context, address *url.URL, path string) error {
	overHTTP := &getter.HttpGetter{
		Netrc: true, XTerraformGetDisabled: true, DoNotCheckHeadFirst: true, MaxBytes: maxArchiveBytes,
		Client: http.DefaultClient,
	}
	client := getter.Client{Decompressors: map[string]getter.Decompressor{}, Getters: []getter.Getter{overHTTP}}
	_, err := client.Get(ctx, &getter.Request{Src: address.String(), Dst: path, GetMode: getter.ModeFile})
	return err
}
