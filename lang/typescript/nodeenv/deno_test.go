package nodeenv

import (
	"os"
	"path/filepath"
	"testing"

	"codeintel/internal/root"
)

func TestDenoCodeIsKnownBySettingsShebangOrImports(t *testing.T) {
	const imports = "import { a } from 'npm:a';\n"
	for _, row := range []struct{ config, source, want string }{
		{"deno.json", "", "deno.json"},
		{"", "#!/usr/bin/env deno\n", "its shebang"},
		{"package.json", "#!/usr/bin/env -S deno run --allow-read\n", "its shebang"},
		{"", imports, "the import of npm:a"},
		{"", "import {\n  a,\n} from \"jsr:@std/a\";\n", "the import of jsr:@std/a"},
		{"package.json", imports, ""},
		{"tsconfig.json", imports, ""},
		{"", "#!/opt/deno/bin/node\n", ""},
		{"", "#!/usr/bin/env node\n// or deno\n", ""},
		{"", "// " + imports + "export const a = 'npm:a';\n", ""},
	} {
		r, err := root.Open(t.TempDir())
		if err != nil {
			t.Fatal(err)
		}
		dir := r.String()
		if row.config != "" {
			if err := os.WriteFile(filepath.Join(dir, row.config), []byte("{}"), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		if got := SignOfDeno(r, filepath.Join(dir, "bin", "a.ts"), row.source, dir); got != row.want {
			t.Errorf("%q under %q: want %q, got %q", row.source, row.config, row.want, got)
		}
	}
}
