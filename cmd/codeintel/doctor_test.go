package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"codeintel/internal/catalog"
	"codeintel/internal/proc"
	"codeintel/internal/root"
	"codeintel/internal/testbed"
)

// patient is a sound installation: each program on PATH is a script that answers as the real one would.
type patient struct {
	*testbed.Project
	env       root.Env
	home, bin string
}

func newPatient(t *testing.T) *patient {
	p := &patient{Project: &testbed.Project{T: t, Dir: testbed.Dir(t)}, home: testbed.Dir(t), bin: testbed.Dir(t)}
	p.Lay("-- .git/HEAD --\nref: refs/heads/main\n-- a.py --\nx = 1\n")
	p.env = root.Env{"HOME=" + testbed.Dir(t), "PATH=" + p.bin, "CODEINTEL_HOME=" + p.home}
	for _, name := range []string{"npm", "pip3", "git"} {
		p.program(name, "")
	}
	p.program("node", "echo 22.1.0 $0")
	p.settings("")
	p.run("init")
	return p
}

func (p *patient) program(name, script string) {
	testbed.Must(p.T, os.WriteFile(filepath.Join(p.bin, name), []byte("#!/bin/sh\n"+script+"\n"), 0o755))
}

func (p *patient) uninstall(name string) { testbed.Must(p.T, os.Remove(filepath.Join(p.bin, name))) }

func (p *patient) store(name, content string) {
	(&testbed.Project{T: p.T, Dir: p.home}).Write(name, content)
}

// settings names Node, which would otherwise be found in the machine's usual folders.
func (p *patient) settings(more string) {
	p.store("config.yaml", "embedding: none\nnode: "+filepath.Join(p.bin, "node")+"\n"+more)
}

func (p *patient) run(args ...string) (output []byte, status int) {
	command := exec.Command("codeintel", args...)
	command.Env, command.Dir = p.env, p.Dir
	output, _ = command.CombinedOutput()
	return output, command.ProcessState.ExitCode()
}

// examine wants faults in exactly these items, and these words in what is said of the first.
func (p *patient) examine(items []string, words ...string) string {
	p.T.Helper()
	output, status := p.run("doctor", "--json")
	var findings []finding
	if err := json.Unmarshal(output, &findings); err != nil {
		p.T.Fatalf("%v: %s", err, output)
	}
	var faulty []string
	var said strings.Builder
	for _, row := range findings {
		if !row.OK {
			faulty = append(faulty, row.Item)
		}
		if len(items) == 0 || row.Item == items[0] {
			said.WriteString(row.Detail + "\n")
		}
	}
	slices.Sort(faulty)
	if !slices.Equal(slices.Compact(faulty), slices.Sorted(slices.Values(items))) || status != min(len(items), 1) {
		p.T.Fatalf("want faults in %q, got %q and status %d: %s", items, faulty, status, output)
	}
	testbed.WantText(p.T, said.String(), words...)
	return said.String()
}

func (p *patient) startSidecar() (pid int) {
	p.run("trust", "--show")
	found, _ := sharedFiles{filepath.Join(p.home, "run")}.read()
	if found.Pid == 0 {
		p.T.Fatal("no sidecar started")
	}
	p.T.Cleanup(func() {
		if proc.Alive(found.Pid) {
			_ = syscall.Kill(found.Pid, syscall.SIGKILL)
		}
	})
	return found.Pid
}

func defaultsFrom(registry catalog.Registry) (names []string) {
	for _, pin := range catalog.Pins() {
		if pin.Default && pin.Registry == registry {
			names = append(names, pin.Name)
		}
	}
	return names
}

func TestDoctorNamesEachBrokenPieceWithItsFix(t *testing.T) {
	t.Parallel()
	fromNPM, fromPyPI := defaultsFrom(catalog.NPM), defaultsFrom(catalog.PyPI)
	for name, test := range map[string]func(p *patient){
		"nothing": func(p *patient) { p.examine(nil, "22.1.0", "first use does that", "not running") },
		"nothing, seen from a home folder that holds Node": func(p *patient) {
			p.Dir, p.env = p.bin, p.env.With("HOME", p.bin)
			p.examine(nil, "22.1.0", "run this in a project")
		},
		"no Node": func(p *patient) {
			p.uninstall("node")
			p.examine([]string{"node", "config", "python"}, "Node 20 or later is needed", "install it")
		},
		"old Node": func(p *patient) {
			p.program("node", "echo 18.19.0 $0")
			p.examine([]string{"node", "python"}, "is version 18.19.0", "install it")
		},
		"no npm": func(p *patient) {
			p.uninstall("npm")
			p.examine(fromNPM, "npm is not on PATH", "install Node 20 or later with npm")
		},
		"no pip": func(p *patient) {
			p.uninstall("pip3")
			p.examine(fromPyPI, "neither pip nor uv", "install one")
			p.program("uv", "")
			p.examine(nil)
		},
		"no git": func(p *patient) {
			p.uninstall("git")
			p.examine([]string{"git"}, "install git")
		},
		"offline": func(p *patient) {
			p.env = p.env.With("CODEINTEL_OFFLINE", "1")
			p.examine(slices.Concat(fromNPM, fromPyPI), "CODEINTEL_OFFLINE forbids", ".tgz", "CODEINTEL_ARCHIVES")
		},
		"unwritable tools folder": func(p *patient) {
			p.env = p.env.With("CODEINTEL_TOOLS", p.Path("a.py"))
			p.examine([]string{"tools folder"}, "set CODEINTEL_TOOLS")
		},
		"unreachable state folder": func(p *patient) {
			p.env = p.env.With("CODEINTEL_HOME", p.Path("a.py/state"))
			p.examine([]string{"state"}, "a.py/state cannot be reached", "set CODEINTEL_HOME")
		},
		"unwritable state folder": func(p *patient) {
			p.env = p.env.With("CODEINTEL_HOME", "/dev/fd/codeintel").With("CODEINTEL_TOOLS", p.home) // not even root can write there
			p.Dir = p.env.Get("HOME")
			output, status := p.run("doctor")
			if !strings.Contains(string(output), "ERR  state") || !strings.Contains(string(output), "set CODEINTEL_HOME") || status != 1 {
				p.T.Errorf("status %d: %s", status, output)
			}
		},
		"bad config, which hides no other fault": func(p *patient) {
			p.settings("idle_second: 3\n")
			p.uninstall("git")
			p.examine([]string{"config", "git"}, "config.yaml", "idle_second", "idle_seconds")
		},
		"bad project config": func(p *patient) {
			p.Write(".codeintel.yaml", "servers: [\n")
			p.examine([]string{"project config"}, ".codeintel.yaml", "correct it")
		},
		"a configured program is gone": func(p *patient) {
			p.settings("python: /nowhere/python\n")
			p.examine([]string{"config"}, "`python` names /nowhere/python", "correct the path")
		},
		"unreadable grants": func(p *patient) {
			p.store("grants.json", "{")
			p.examine([]string{"config"}, "grants.json", "remove the file")
		},
		"unreadable journal": func(p *patient) {
			p.store("recovery/0123456789ab-0123456789ab", "torn")
			p.examine([]string{"journal"}, "0123456789ab: unreadable", "codeintel recover")
		},
		"damaged index": func(p *patient) {
			databases, _ := filepath.Glob(filepath.Join(p.home, "index/*/*.db"))
			testbed.Must(p.T, os.WriteFile(databases[0], []byte(strings.Repeat("noise", 999)), 0o600))
			p.examine([]string{"zvec index", "codegraph index"}, "is damaged", "run `codeintel init`")
			p.run("init")
			p.examine(nil)
		},
		"dead sidecar": func(p *patient) {
			pid := p.startSidecar()
			p.examine(nil, "process "+strconv.Itoa(pid)+", version")
			testbed.Must(p.T, syscall.Kill(pid, syscall.SIGKILL))
			testbed.Eventually(p.T, "its end is seen", func() bool { return strings.Contains(p.examine(nil), "died") })
		},
		"unreachable sidecar": func(p *patient) {
			pid := p.startSidecar()
			socket, err := sharedFiles{filepath.Join(p.home, "run")}.socket()
			testbed.Must(p.T, err)
			testbed.Must(p.T, os.Remove(socket))
			p.examine([]string{"sidecar"}, "does not answer", "kill -9 "+strconv.Itoa(pid))
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(newPatient(t))
		})
	}
}
