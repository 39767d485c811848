package symbols

import (
	"os"
	"path/filepath"
	"testing"

	"codeintel/internal/project"
	"codeintel/internal/root"
	"codeintel/internal/watch"
)

func TestOnlyCertainUsesSpareAnOutline(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	followed := project.Open(root.Root(dir), nil, watch.Options{Scan: true})
	defer followed.Close()
	for name, cases := range map[string]struct{ declarations, uses []string }{
		"a.py": {
			declarations: []string{
				"def N(): pass", "async def N(): pass", "class N(Base): pass", "class N: pass", "def \\\n  N(): pass", "def \\\r\n  N(): pass",
				"N = 1", "N: int", "a = N = 1", "a, N = f()", "(\n  a,\n  N,\n) = f()", "[a, N] = f()", "self.N = 1", "if a: N = 1", "if a: N, b = f()",
				"for N in f(): pass", "with f() as N: pass", "print(N := 1)", "def f(a, N): pass", "def f(a: int, N: int): pass", "type N = int",
				"def f[N](): pass", "class A[N]: pass", "from a import b; N = 1", "from a import (b)\nN = 1", "N()\ndef N(): pass", "# raise\nN = 1",
			},
			uses: []string{
				"N()", "x = N(1)", "N.x = 1", "a.N()", "return N", "raise N from e", "except N as e:", "def f() -> N: pass", "def f(a: N, b: N): pass",
				"x: list[N] = []", "x: dict[str, N] = {}", "from a import b, N", "from .a import (\r\n  b,\r\n  N,\r\n)", "if isinstance(a, N): pass",
			},
		},
		"a.ts": {
			declarations: []string{
				"function N() {}", "function* N() {}", "class N {}", "class A { N() {} }", "class A {\n  x = 1\n  N() {}\n}", "const a = { b, N() {} }",
				"const N = () => 1", "const { N } = a", "exports.N = 1", "interface A { N(): void }", "enum A { N }", "// new\nN: 1",
			},
			uses: []string{"const a = N()", "a.N(1)", "throw new N()", "await a.N", `import { a, N } from "b"`, "import type {\n  N,\n} from 'b'"},
		},
	} {
		for want, sources := range map[bool][]string{true: cases.declarations, false: cases.uses} {
			for _, source := range sources {
				if err := os.WriteFile(filepath.Join(dir, name), []byte("first\n"+source+"\n"), 0o600); err != nil {
					t.Fatal(err)
				}
				if got := mayDeclare(followed.View(), filepath.Join(dir, name), "N"); got != want {
					t.Errorf("%s: mayDeclare(%q) = %v", name, source, got)
				}
			}
		}
	}
}
