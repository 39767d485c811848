package javaproject

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"codeintel/internal/root"
)

func lay(t *testing.T, archive string) (dir string, files []string) {
	dir = t.TempDir()
	for _, file := range txtar.Parse([]byte(archive)).Files {
		path := filepath.Join(dir, file.Name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, file.Data, 0o644); err != nil {
			t.Fatal(err)
		}
		files = append(files, path)
	}
	return dir, files
}

func TestSourceRoots(t *testing.T) {
	dir, files := lay(
		t,
		"-- a/src/shop/x/A.java --\n\ufeff/* package no;\n*/ // package no;\r\npackage shop.x;\r\n-- b/B.java --\nclass B {}\n-- a/src/wrong/C.java --\npackage shop;\n",
	)
	if got := strings.ReplaceAll(fmt.Sprint(SourceRoots(files)), dir, ""); got != "[/a/src /b]" {
		t.Errorf("got %s", got)
	}
}

func TestLibrariesComeFromTheUsersCaches(t *testing.T) {
	use := func(artifact, more string) string {
		return "<dependency><groupId>g.h</groupId><artifactId>" + artifact + "</artifactId>" + more + "</dependency>"
	}
	dir, files := lay(t, `-- pom.xml --
<?xml version="1.0" encoding="ISO-8859-1"?>
<project><groupId>g.h</groupId><artifactId>top</artifactId><properties><v>1.0</v></properties>
<dependencyManagement><dependencies>`+use("direct", "<version>${v}</version>")+`</dependencies></dependencyManagement></project>
-- web/pom.xml --
<project><parent><groupId>g.h</groupId><artifactId>top</artifactId></parent><artifactId>web</artifactId>
<dependencies>`+use("direct", "")+use("top", "")+use("absent", "<version>1</version>")+`</dependencies></project>
-- build.gradle --
dependencies { implementation("g.h:built:3") }
-- .m2/repository/g/h/direct/1.0/direct-1.0.jar --
-- .m2/repository/g/h/direct/2.0/direct-2.0.jar --
-- .m2/repository/g/h/direct/1.0/direct-1.0.pom --
<project><artifactId>direct</artifactId><dependencies>`+use("below", "")+use("tests", "<scope>test</scope>")+`</dependencies></project>
-- .m2/repository/g/h/below/9/below-9.jar --
-- .m2/repository/g/h/below/10/below-10.jar --
-- .m2/repository/g/h/tests/1/tests-1.jar --
-- .gradle/caches/modules-2/files-2.1/g.h/built/3/0abc/built-3.jar --
`)
	found := FindLibraries(files[:3], root.Env{"HOME=" + dir})
	for i, jar := range found.Jars {
		found.Jars[i] = filepath.Base(jar)
	}
	if got := fmt.Sprint(found.Jars, found.Missing); got != "[built-3.jar direct-1.0.jar below-10.jar] [g.h:absent]" {
		t.Errorf("got %s", got)
	}
}
