package main

import (
	"io/fs"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// A breaking edit must reach this many other files, and be spelt in no more than mostUsers.
const leastBroken, mostUsers = 2, 40

// realProject is one of at least 50,000 lines, with the way to give one of its functions another parameter.
type realProject struct {
	supply
	suffix string
	// heading matches a function up to where the parameter goes, and captures its name.
	heading   *regexp.Regexp
	parameter string
}

var realProjects = []realProject{
	{medium, ".py", regexp.MustCompile(`(?m)^def ([a-z]\w{5,})\(`), "planted: int, "},
	{
		supply{"viem 2.37.6", npmInstall + `viem@2.37.6 && mv node_modules/viem tree && rm -r tree/_* &&
		mkdir -p tree/node_modules && cp -Rn node_modules/* tree/node_modules && echo '{"compilerOptions":
		{"strict": true, "target": "es2022", "module": "nodenext", "skipLibCheck": true}}' >tree/tsconfig.json`, "tree"},
		".ts", regexp.MustCompile(`(?m)^export (?:async )?function (\w{6,})\(`), "planted: symbol, ",
	},
	{
		supply{"golang.org/x/tools 0.52.0", `go mod download golang.org/x/tools@v0.52.0 &&
		cp -R "$(go env GOMODCACHE)/golang.org/x/tools@v0.52.0" tree && chmod -R u+w tree && cd tree &&
		find . -name testdata -prune -exec rm -r {} + && go mod download`, "tree"},
		".go", regexp.MustCompile(`(?m)^func ([A-Z]\w{5,})\(`), "planted chan int, ",
	},
}

// breakage is an edit to one file, and the other files to which it brings an error.
type breakage struct {
	path, name    string
	before, after string
	broken        []string
}

// texts reads the project's own source files, by path.
func (p realProject) texts(dir string) (texts map[string]string, paths []string, lines int) {
	texts = map[string]string{}
	check(filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() == "node_modules" {
			return filepath.SkipDir
		}
		if err == nil && filepath.Ext(path) == p.suffix {
			texts[path], paths = read(path), append(paths, path)
			lines += strings.Count(texts[path], "\n")
		}
		return err
	}))
	return texts, paths, lines
}

// drawBreakages picks seeded edits in different files. A bare client tells which files each one breaks.
func (p realProject) drawBreakages(judge *bare, dir string, count int) (drawn []breakage) {
	texts, paths, _ := p.texts(dir)
	// A bare client gets no verdict on a file that the build leaves out.
	paths = slices.DeleteFunc(paths, func(path string) bool { return strings.Contains(texts[path], "//go:build") })
	random := rand.New(rand.NewPCG(1, 0))
	for _, i := range random.Perm(len(paths)) {
		path, content := paths[i], texts[paths[i]]
		headings := p.heading.FindAllStringSubmatchIndex(content, -1)
		if len(headings) == 0 {
			continue
		}
		at := headings[random.IntN(len(headings))]
		edit := breakage{path: path, name: content[at[2]:at[3]], before: content}
		edit.after = content[:at[1]] + p.parameter + content[at[1]:]
		users := slices.DeleteFunc(slices.Clone(paths), func(other string) bool {
			return other == path || !strings.Contains(texts[other], edit.name+"(")
		})
		if len(users) < leastBroken || len(users) > mostUsers {
			continue
		}
		edit.broken = judge.filesBrokenBy(edit, users)
		if len(edit.broken) >= leastBroken {
			drawn = append(drawn, edit)
		}
		if len(drawn) == count {
			return drawn
		}
	}
	panic("too few edits break other files in " + p.name)
}

func (c *bare) filesBrokenBy(edit breakage, users []string) []string {
	c.send(edit.path, edit.before)
	earlier := map[string]int{}
	for _, user := range users {
		earlier[user] = c.errorsIn(user)
	}
	c.send(edit.path, edit.after)
	defer c.send(edit.path, edit.before)
	return slices.DeleteFunc(users, func(user string) bool { return c.errorsIn(user) <= earlier[user] })
}

// errorsIn opens a file if need be, and counts its errors, as LSP or tsserver marks them.
func (c *bare) errorsIn(path string) int {
	if c.versions[path] == 0 {
		c.send(path, read(path))
	}
	reply := c.pull(path)
	return strings.Count(reply, `"severity":1`) + strings.Count(reply, `"category":"error"`)
}
