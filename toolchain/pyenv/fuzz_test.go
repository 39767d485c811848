package pyenv

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"codeintel/internal/text"
)

// Each manifest gives names in their normal form, and the same ones when it is saved on Windows.
func FuzzPythonManifests(f *testing.F) {
	names := []string{"requirements.txt", "setup.py", "setup.cfg", "pyproject.toml", "Pipfile", "environment.yml", "uv.lock"}
	for i, content := range []string{
		"A_b>=1 # why\n-r requirements.txt\n-e c#egg=c", "setup(install_requires=['a', \"b[x]\"],\n extras_require={'t': ['c']})",
		"install_requires =\n  a\n[options.extras_require]\nt = b\n  c", "[project]\ndependencies = ['a']\n[dependency-groups]\nt = ['b']",
		"[packages]\na = '*'", "dependencies:\n- x::a=1\n- pip: [b]", "[[package]]\nname = \"a\"\nversion = \"1\"\n",
	} {
		f.Add(uint(i), content)
	}
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, kind uint, content string) {
		if strings.Contains(content, "\r") || strings.Contains(content, text.BOM) || strings.Contains(content, "/") { // no file outside dir is included
			return
		}
		path := filepath.Join(dir, names[kind%uint(len(names))])
		defer func() { _ = os.Remove(path) }()
		declared := func(content string) []string {
			_ = os.WriteFile(path, []byte(content), 0o600)
			return new(declaredCache).in([]string{dir})
		}
		plain, windows := declared(content), declared(text.BOM+strings.ReplaceAll(content, "\n", "\r\n"))
		if !slices.Equal(plain, windows) || slices.ContainsFunc(plain, func(name string) bool { return name == "" || name != normalize(name) }) {
			t.Fatalf("got %q, and from Windows %q", plain, windows)
		}
	})
}

// A line that is only a comment or blank changes no statement after it, and none is empty.
func FuzzPythonStatements(f *testing.F) {
	f.Add("class A(models.Model):\n\tb = models.ForeignKey('B', # (\n\t\trelated_name=\"c,#\")\n\td = '''\n''' \\\n + e\n")
	f.Fuzz(func(t *testing.T, source string) {
		read := func(source string) (all []string) {
			for indent, statement := range statements(source) {
				if statement == "" || slices.Contains(arguments(statement), "") {
					t.Fatalf("%q has an empty part", statement)
				}
				all = append(all, strings.Repeat(" ", indent)+statement)
			}
			return all
		}
		if plain, headed := read(source), read("# it's (\n\n"+source); !slices.Equal(plain, headed) {
			t.Fatalf("got %q, and after a comment %q", plain, headed)
		}
		scanDjango("/app/models.py", source)
	})
}
