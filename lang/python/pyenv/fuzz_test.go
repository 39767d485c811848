package pyenv

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"codeintel/internal/model"
	"codeintel/internal/root"
	"codeintel/internal/text"
)

// Each manifest gives names in their normal form, and the same ones when it is saved on Windows.
func FuzzPythonManifests(f *testing.F) {
	names := []string{
		"requirements.txt",
		"setup.py",
		"setup.cfg",
		"pyproject.toml",
		"Pipfile",
		"environment.yml",
		"uv.lock",
	}
	for i, content := range []string{
		"A_b>=1 # why\n-r requirements.txt\n-e c#egg=c", "setup(install_requires=['a', \"b[x]\"],\n extras_require={'t': ['c']})",
		"install_requires =\n  a\n[options.extras_require]\nt = b\n  c", "[project]\ndependencies = ['a']\n[dependency-groups]\nt = ['b']",
		"[packages]\na = '*'", "dependencies:\n- x::a=1\n- pip: [b]", "[[package]]\nname = \"a\"\nversion = \"1\"\n",
	} {
		f.Add(uint(i), content)
	}
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, kind uint, content string) {
		if strings.Contains(content, "\r") || strings.Contains(content, text.BOM) ||
			strings.Contains(content, "/") { // no file outside dir is included
			return
		}
		path := filepath.Join(dir, names[kind%uint(len(names))])
		defer func() { _ = os.Remove(path) }()
		declared := func(content string) []string {
			_ = os.WriteFile(path, []byte(content), 0o600)
			direct, all := newDeclaredCache(newSourceCache(parsers)).in([]string{dir})
			return append(direct, all...)
		}
		plain, windows := declared(content), declared(text.BOM+strings.ReplaceAll(content, "\n", "\r\n"))
		if !slices.Equal(plain, windows) ||
			slices.ContainsFunc(plain, func(name string) bool { return name == "" || name != normalize(name) }) {
			t.Fatalf("got %q, and from Windows %q", plain, windows)
		}
	})
}

// Wherever a finding lies in whatever text, the review ends, and keeps one that no rule knows.
func FuzzDjangoReview(f *testing.F) {
	f.Add(
		"from .app import *\nimport a.b as c\nclass AMixin(B):\n  def f(self):\n    self.x\nclass B(AMixin, c.D[E]): ...",
		uint(76),
	)
	f.Add("try:\n  from django.a import (b,\n c)\nexcept ImportError: pass\nx = a.AField(# (\n'(', y=1)", uint(84))
	dir := f.TempDir()
	_ = os.WriteFile(filepath.Join(dir, "requirements.txt"), []byte("django\nx"), 0o600)
	e, err := Detect(f.Context(), Request{Root: root.Root(dir), Dir: dir, Files: filesUnder(dir), Parsers: parsers})
	if err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, source string, at uint) {
		path, content, offset := filepath.Join(dir, "app.py"), text.New(source), model.Offset(at%uint(len(source)+1))
		var found []model.Diagnostic
		for _, message := range []string{
			`Cannot access attribute "x" for class "A*" Attribute "x" is unknown`, `"x" is not a known attribute of "None"`,
			`"x" is unknown import symbol`, `"y" is not a known attribute of module "x"`, unresolved("x"), unresolved(".local_settings"),
			`Argument of type "int" cannot be assigned to parameter "y" of type "str" in function "__init__"`, "other",
		} {
			found = append(
				found,
				model.Diagnostic{Location: content.Location(path, offset, offset), Severity: model.Error, Message: message},
			)
		}
		last := found[len(found)-1]
		if kept, _ := e.Review(
			File{path, content, map[string]*text.Text{path: content}},
			found,
		); !slices.Contains(
			kept,
			last,
		) {
			t.Fatalf("kept %v", kept)
		}
	})
}
