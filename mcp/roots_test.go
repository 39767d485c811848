package mcp_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"codeintel/internal/testbed"
)

func TestRootsAndPathsStayInsideWhatIsAllowed(t *testing.T) {
	t.Parallel()
	u := newUser(t, "-- app/a.txt --\nalpha\n-- app2/b.txt --\nbeta\n"+
		"-- more/c.txt --\ngamma\n-- app/private/agent/d.txt --\ndelta\n")
	u.env = append(u.env, "LAZY_INTEL_ROOT=app", "LAZY_INTEL_ALLOWED_ROOTS="+u.Path("more"),
		"OMP_HOME="+u.Path("app/private"))
	testbed.Must(t, os.Symlink("../app2", u.Path("app/out")))
	testbed.Must(t, os.Symlink("more", u.Path("alias")))
	c := u.connect()
	for root, want := range map[string]string{
		"app2": "outside the allowed roots", "app/out": "outside the allowed roots",
		"app/..":    "outside the allowed roots",
		"app/a.txt": "not a folder", "app/absent": "does not exist", "app/private": "denied",
	} {
		c.refuses(object{"query": "x", "root": root}, want)
	}
	for path, want := range map[string]string{
		u.Path("app/a.txt"): "must not be absolute", "../app2/b.txt": "outside the root",
		"out/b.txt": "outside the root", "absent": "does not exist",
	} {
		c.refuses(object{"operation": "diagnostics", "relativePath": path}, want)
	}
	c.ask(object{"query": "beta"}, "No match")
	c.ask(object{"query": "delta", "root": "app/private/agent"}, "\nd.txt:1")
	if a := c.ask(object{"query": "gamma", "root": "alias"}, "c.txt"); a.Root != u.Path("more") {
		t.Errorf("the root is %s", a.Root)
	}
	for _, variable := range []string{
		"LAZY_INTEL_ALLOWED_ROOTS=more", "LAZY_INTEL_ALLOWED_ROOTS=" + u.Path("absent"), "LAZY_INTEL_ROOT=absent",
	} {
		bad := *u
		bad.env = append(slices.Clip(u.env), variable)
		bad.run(1, "serve", strings.Split(variable, "=")[0])
	}
}

func TestADeniedOrHomeBootRootDoesNotStopTheServer(t *testing.T) {
	t.Parallel()
	u := newUser(t, "-- project/a.txt --\nalpha\n")
	u.env = append(u.env, "HOME="+u.Dir)
	u.connect().fails(object{"query": "alpha"}, "home folder")
	u.env = append(u.env, "LAZY_INTEL_DENY_ROOTS="+u.Dir)
	c := u.connect()
	c.refuses(object{"operation": "status"}, "denied")
	c.ask(object{"query": "alpha", "root": "project"}, "a.txt")
}

func TestAnIdleRootGivesWayAndADeletedOneIsFollowedAgain(t *testing.T) {
	t.Parallel()
	u := newUser(t, "-- one/a.txt --\nalpha\n-- two/b.txt --\nbeta\n", "LAZY_INTEL_MAX_ROOTS=2")
	c := u.connect()
	c.ask(object{"query": "alpha", "root": "one"}, "a.txt")
	c.ask(object{"query": "alpha", "root": "two/../one"}, "a.txt")
	c.ask(object{"query": "beta", "root": "two"}, "b.txt")
	c.ask(object{"query": "alpha", "root": "one"}, "a.txt")
	testbed.Must(t, os.RemoveAll(u.Path("one")))
	c.ask(object{"query": "beta", "root": "two"}, "b.txt")
	testbed.Must(t, os.RemoveAll(u.Path("two")))
	u.Write("two/again.txt", "beta\n")
	c.ask(object{"query": "beta", "root": "two"}, "again.txt")
}

// A worktree is a root of its own, wherever it lies.
func TestWorktreesOfAnAllowedRepositoryAreAllowed(t *testing.T) {
	t.Parallel()
	u, elsewhere := newUser(t, "-- web/a.txt --\nalpha\n"), testbed.Dir(t)
	u.git("init", "-q")
	u.git("add", "-A")
	u.git("commit", "-qm", "first")
	u.git("worktree", "add", "-q", elsewhere+"/tree")
	u.Write("web/a.txt", "beta\n")
	// A folder that only claims to be a worktree.
	pointer, _ := os.ReadFile(elsewhere + "/tree/.git")
	testbed.Must(t, os.WriteFile(filepath.Join(elsewhere, ".git"), pointer, 0o600))
	c := u.connect()
	c.ask(object{"query": "alpha", "root": elsewhere + "/tree"}, "web/a.txt")
	c.ask(object{"query": "alpha"}, "No match")
	c.refuses(object{"query": "alpha", "root": elsewhere}, "outside the allowed roots")

	u.env = append(u.env, "LAZY_INTEL_ROOT=web")
	c = u.connect()
	c.ask(object{"query": "alpha", "root": elsewhere + "/tree/web"}, "a.txt")
	c.refuses(object{"query": "alpha", "root": elsewhere + "/tree"}, "outside the allowed roots")
}

func TestCallersQueueAtTheServerCap(t *testing.T) {
	t.Parallel()
	u := newUser(t, "-- one/a.ts --\nexport const alpha = 1\n-- two/a.ts --\nexport const alpha = 2\n")
	settings := filepath.Join(u.env.Get("CODEINTEL_HOME"), "config.yaml")
	testbed.Must(t, os.WriteFile(settings, []byte("max_servers: 1\n"), 0o600))
	c := u.connect()
	answers := make(chan string)
	for _, root := range []string{"one", "two"} {
		go func() {
			a, _ := c.try(object{"symbol": "alpha", "root": root})
			answers <- a.text
		}()
	}
	contains(t, <-answers+<-answers, "a.ts:1", "a.ts:1")
	both := c.status(object{"root": "one"}) + c.status(object{"root": "two"})
	if strings.Count(both, `"running":true`) != 1 {
		t.Errorf("want the servers of one root running: %s", both)
	}
}

func TestOtherFrontEndsKeepToTheirRootAndCanSwitchTheIndexOff(t *testing.T) {
	t.Parallel()
	p := testbed.NewProject(t, "-- sub/a.txt --\nalpha holds hunter2-secret\n")
	agent := p.Open(nil)
	agent.Secrets.Set(map[string]string{"KEY": "hunter2-secret"})
	reply := agent.Call("code_intel", object{"query": "alpha", "root": "sub"})
	if !strings.Contains(reply.Text(), "\na.txt:1") ||
		strings.Contains(string(reply.JSON()), "hunter2") {
		t.Errorf("got %s", reply.JSON())
	}
	contains(t, agent.Call("code_intel", object{"query": "alpha", "root": ".."}).Text(), "outside_root")
	contains(t, p.Open(object{"index_exclude": []string{"sub/"}}).Call("code_intel", object{"query": "alpha"}).Text(),
		"No match")
	off := p.Open(object{"index": false})
	contains(t, string(off.Call("code_intel", object{"query": "alpha"}).JSON()),
		`"status":"unavailable","code":"index_off"`)
	contains(t, off.Call("code_inspect", object{"action": "status"}).Text(), "index: switched off")
}
