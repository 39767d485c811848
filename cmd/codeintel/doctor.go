package main

import (
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"codeintel/core"
	"codeintel/core/config"
	"codeintel/core/session"
	"codeintel/internal/root"
)

// finding is one row of a check-up. The detail of a fault ends with its fix.
type finding struct {
	OK     bool   `json:"ok"`
	Item   string `json:"item"`
	Detail string `json:"detail"`
}

// doctor gathers findings. One broken piece never hides another.
type doctor struct {
	ctx  context.Context
	host *session.Host
	// project holds the programs that must not be run. In a home folder there is none.
	project   root.Root
	inProject bool
	config    config.Config
	findings  []finding
}

func init() { register(doctorCommand) }

func doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use: "doctor [ROOT]", GroupID: groupSetup, Args: operands(0, 1),
		Short: "Name each broken piece, with its fix",
		Long: `Check the settings, the programs that codeintel needs, its tools, its state, and this
project's languages and index. It downloads, builds and repairs nothing.

Exit status: 1 if any row is ERR.`,
		RunE: exitingOne(func(command *cobra.Command, args []string) error { return checkUp(command.Context(), args) }),
	}
}

func checkUp(ctx context.Context, args []string) error {
	dir, err := namedFolder(args)
	if err != nil {
		return err
	}
	r, err := root.Open(dir)
	if err != nil {
		return err
	}
	host, err := session.NewHost(os.Environ())
	if err != nil { // every other check reads that folder
		return (&doctor{findings: []finding{{Item: "state", Detail: err.Error()}}}).print()
	}
	defer host.Close()
	d := newDoctor(ctx, host, r, config.Default())
	c, err := openFolder(host, args)
	if err != nil {
		d.fault("config", "%v. Until then the project is not checked.", err)
	} else {
		d.config = c.Config()
		d.settings(c)
	}
	d.programs()
	d.installedTools()
	d.missingTools()
	if d.stateFolder() {
		d.journals()
		d.sidecar()
	}
	if c != nil {
		d.languages(c)
		d.index(c)
	}
	return d.print()
}

func newDoctor(ctx context.Context, host *session.Host, r root.Root, settings config.Config) *doctor {
	d := &doctor{ctx: ctx, host: host, project: r, inProject: true, config: settings}
	if home, err := root.Open(host.Env.Get("HOME")); r == "/" || err == nil && r.Contains(home.String()) {
		d.project, d.inProject = root.Root(host.Dirs.Tools), false
	}
	d.fine("codeintel", "%s", version)
	return d
}

func (d *doctor) fine(item, format string, args ...any) {
	d.findings = append(d.findings, finding{true, item, fmt.Sprintf(format, args...)})
}

func (d *doctor) fault(item, format string, args ...any) {
	d.findings = append(d.findings, finding{false, item, fmt.Sprintf(format, args...)})
}

func (d *doctor) print() error {
	if global.json {
		emitLine(string(core.Encode(d.findings)))
	} else {
		for _, row := range d.findings {
			say("%s  %-16s %s", map[bool]string{true: "OK ", false: "ERR"}[row.OK], row.Item, row.Detail)
		}
	}
	if slices.ContainsFunc(d.findings, func(row finding) bool { return !row.OK }) {
		return exitFailed
	}
	return nil
}
