package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"codeintel/internal/testbed"
)

func TestEditCommands(t *testing.T) {
	const library, caller = "export class Duck { quack() { return 1; } }\r\n", "import { Duck } from './lib';\nconst bird: any = new Duck();\nbird.quack();\n"
	project := testbed.NewProject(
		t,
		"-- tsconfig.json --\n{}\n-- package.json --\n{\"devDependencies\": {\"typescript\": \"7\"}}\n-- main.ts --\n"+caller,
	)
	project.Write("lib.ts", library)
	user := newShell(t, project)
	user.env = user.env.Without("NO_COLOR").With("CLICOLOR_FORCE", "1")
	codeintel := user.run

	id := idIn(
		codeintel(0, "rename Duck/quack call", "review: Rename quack to call", "main.ts:3:6: unresolved", "[--include 1]",
			"\x1b[32m+export class Duck { call() { return 1; } }\x1b[0m\n"),
	)
	codeintel(0, "diff "+id, "\n-"+library)
	if project.Read("lib.ts") != library {
		t.Fatal("a preview wrote to the project")
	}
	id = idIn(codeintel(0, "rename Duck/quack call --include 1", "clean: "))
	codeintel(0, "apply "+id, "applied", "codeintel undo "+id)
	testbed.WantText(t, project.Read("main.ts"), "bird.call()")
	codeintel(2, "apply "+id, "only once")
	codeintel(0, "stop")
	codeintel(0, "undo "+id, "undone")
	if project.Read("lib.ts") != library || project.Read("main.ts") != caller {
		t.Fatal("undo did not restore the files")
	}

	id = idIn(codeintel(1, "rename main.ts:2:7 Duck --apply", "breaks: ", "clash", "--accept-risks"))
	codeintel(2, "apply "+id, "nothing was written", "--accept-risks")
	codeintel(1, "rename Duck/quack call --apply --json", `{"verdict":"review"`)
	id = idIn(codeintel(1, "rename Duck/quack call --apply", "review: ", "Nothing is written yet"))
	if project.Read("lib.ts") != library || project.Read("main.ts") != caller {
		t.Fatal("--apply wrote what is not clean")
	}
	codeintel(0, "apply "+id+" --include 1", "applied "+id+": 2 files")
	codeintel(0, "undo "+id)
	codeintel(0, "undo "+idIn(codeintel(0, "rename Duck/quack call --apply --accept-risks", "review: ", "applied")))

	var moved struct {
		Status   string
		Proposal struct{ Verdict string }
	}
	testbed.Must(t, json.Unmarshal([]byte(codeintel(0, "move lib.ts birds/duck.ts --apply --json")), &moved))
	if moved.Status != "applied" || moved.Proposal.Verdict != "clean" || project.Read("birds/duck.ts") != library {
		t.Errorf("got %+v", moved)
	}
	testbed.WantText(t, project.Read("main.ts"), "'./birds/duck'")

	codeintel(0, "recover --json", `"journals":[]`)
	testbed.Must(t, os.WriteFile(filepath.Join(project.Host.Dirs.Home, "recovery", "0123-e1"), []byte("cut short"), 0o600))
	codeintel(1, "recover", "e1 unreadable", "--keep")
	codeintel(2, "recover --restore e1", "salvage")
	codeintel(0, "recover --keep e1", "no edit needs recovery")
}
