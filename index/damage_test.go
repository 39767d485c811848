package index

import (
	"bufio"
	"bytes"
	"context"
	"database/sql"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"codeintel/index/store"
	"codeintel/internal/model"
	"codeintel/internal/root"
	"codeintel/internal/watch"
)

const builderVariable = "INDEX_TEST_BUILDER"

// rebuildForever is a second host. It prints a line as each build starts.
func rebuildForever(dir string) {
	x, err := New(optionsFor(dir, filepath.Dir(dir)+"/state", watch.Options{Scan: true}))
	for err == nil || model.Is(err, Building) {
		_, err = fmt.Println("building")
		if err == nil {
			err = x.Rebuild(context.Background(), "", patience)
		}
	}
	os.Exit(1)
}

func manyFiles() map[string]string {
	files := map[string]string{"needle.py": "def needle(): pass\n"}
	for i := range 150 {
		files[fmt.Sprintf("notes/%d.txt", i)] = strings.Repeat(fmt.Sprintf("word%d and more\n", i), 40)
	}
	return files
}

func (p *fixture) sql(statement string) *sql.DB {
	db, err := sql.Open("sqlite", p.database())
	p.must(err)
	db.SetMaxOpenConns(1)
	_, err = db.Exec(statement)
	p.must(err)
	return db
}

// A host killed at any moment leaves a usable index and no lock.
func TestAKilledBuilderLeavesAUsableIndex(t *testing.T) {
	p := newFixture(t, manyFiles())
	for round := range 6 {
		builder := exec.Command(os.Args[0])
		builder.Env = append(os.Environ(), builderVariable+"="+p.dir)
		out, err := builder.StdoutPipe()
		p.must(err)
		p.must(builder.Start())
		for lines, n := bufio.NewScanner(out), 0; n <= round/3 && lines.Scan(); {
			n++
		}
		time.Sleep(time.Duration(round%3*15) * time.Millisecond) // only to vary the moment
		p.must(builder.Process.Kill())
		_ = builder.Wait()

		x := p.open()
		p.expect(x, Auto, "needle", "needle.py")
		if status := x.Status(); status.Damage != "" || x.Snapshot().Files() != 151 {
			t.Fatalf("round %d: %d files, %+v", round, x.Snapshot().Files(), status)
		}
		shut(x)
		if round < 2 {
			p.must(os.RemoveAll(p.home))
		}
	}
}

// Real damage is reported and rebuilt.
func TestDamageIsReportedAndRebuilt(t *testing.T) {
	rewrite := func(change func([]byte) []byte) func(*fixture) {
		return func(p *fixture) {
			content, err := os.ReadFile(p.database())
			p.must(err)
			p.must(os.WriteFile(p.database(), change(content), 0o600))
		}
	}
	for name, damage := range map[string]func(*fixture){
		"truncated":      rewrite(func(b []byte) []byte { return b[:len(b)/2] }),
		"not a database": rewrite(func(b []byte) []byte { return bytes.Repeat([]byte("junk"), 2000) }),
		"a changed byte": rewrite(func(b []byte) []byte {
			return bytes.ReplaceAll(b, []byte("needle.py"), []byte("noodle.py"))
		}),
		"older version": func(p *fixture) { p.must(p.sql("PRAGMA user_version = 7").Close()) },
		"newer version": func(p *fixture) { p.must(p.sql(fmt.Sprint("PRAGMA user_version = ", format+1)).Close()) },
		"a lost table":  func(p *fixture) { p.must(p.sql("DROP TABLE blobs").Close()) },
	} {
		t.Run(name, func(t *testing.T) {
			p := newFixture(t, manyFiles())
			x := p.open()
			want := p.describe(p.ensure(x, Auto))
			shut(x)
			damage(p)
			x = p.open()
			if p.describe(p.ensure(x, Auto)) != want || x.Status().Damage == "" {
				t.Errorf("the index differs, or the damage went unreported: %+v", x.Status())
			}
			if stored := Inspect(t.Context(), p.home, root.Root(p.dir)); !stored.Ready {
				t.Errorf("afterwards: %+v", stored)
			}
		})
	}
}

func TestStateDeletedUnderARunningHost(t *testing.T) {
	p := newFixture(t, map[string]string{"a.py": "def alpha(): pass\n"})
	x := p.open()
	p.ensure(x, Auto)
	p.must(os.RemoveAll(p.home))
	p.write("b.py", "def beta(): pass\n")
	p.expect(x, Auto, "alpha beta", "a.py b.py")
	if stored := Inspect(t.Context(), p.home, root.Root(p.dir)); !stored.Ready {
		t.Errorf("afterwards: %+v", stored)
	}
}

// Busy is not corrupt, and readers carry on.
func TestABusyDatabaseIsLeftAlone(t *testing.T) {
	p := newFixture(t, map[string]string{"a.py": "def alpha(): pass\n"})
	x := p.open()
	p.ensure(x, Auto)
	file, writer := p.database(), p.sql("BEGIN IMMEDIATE")
	p.write("b.py", "def beta(): pass\n")
	p.expect(x, Auto, "beta", "b.py")
	if parsed, err := x.Snapshot().Facts(t.Context(), []string{"b.py"}); err != nil || parsed[0] == nil {
		t.Errorf("facts that could not be stored: %v, %v", parsed, err)
	}
	p.must(writer.Close())
	if x.Status().Damage != "" || p.database() != file {
		t.Errorf("the database was replaced: %+v", x.Status())
	}
	p.expect(p.open(), Auto, "beta", "b.py")
}

// Another process's build is reported, and holds up no reader.
func TestAnotherProcessIsBuilding(t *testing.T) {
	p := newFixture(t, map[string]string{"a.txt": "alpha"})
	x := p.open()
	claim := func() func() {
		p.must(os.MkdirAll(x.dir, 0o700))
		release, claimed, err := store.Claim(x.dir, p.dir)
		p.must(err)
		if !claimed {
			t.Fatal("the lock was still held")
		}
		return release
	}
	release := claim()
	_, err := x.Ensure(t.Context(), Auto, patience)
	status, stored := x.Probe(t.Context())
	if !model.Is(err, Building) || !stored.Building || stored.Ready || status.Failures != 0 {
		t.Fatalf("%v, %+v, %+v", err, status, stored)
	}
	release()
	p.expect(x, Auto, "alpha", "a.txt")

	defer claim()()
	p.write("b.txt", "beta")
	p.expect(x, Auto, "beta", "b.txt")
	p.expect(p.open(), Auto, "beta", "b.txt")
	if err := x.Rebuild(t.Context(), "", patience); !model.Is(err, Building) {
		t.Errorf("a rebuild gave %v", err)
	}
}

func TestUnusedContentAndDeletedProjectsAreForgotten(t *testing.T) {
	p := newFixture(t, map[string]string{"a.txt": "one"})
	x := p.open()
	for _, content := range []string{"two", "three", "four"} {
		p.ensure(x, Auto)
		p.write("a.txt", content)
	}
	p.ensure(x, Auto)
	x.background.Wait()
	p.must(x.store.Trim(t.Context(), 1))
	db, blobs := p.sql("SELECT 1"), 0
	p.must(db.QueryRow("SELECT count(*) FROM blobs").Scan(&blobs))
	p.must(db.Close())
	if blobs != 2 {
		t.Errorf("%d blobs remain, want the one in use and one spare", blobs)
	}
	shut(x)
	p.must(os.RemoveAll(p.dir))
	other := newFixture(t, nil)
	other.home = p.home
	other.ensure(other.open(), Auto)
	other.database() // the only one
}
