package lsp

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"codeintel/internal/lazy"
	"codeintel/internal/root"
	"codeintel/internal/text"
)

// maxDatabaseBytes is the largest compile_commands.json that is read.
const maxDatabaseBytes = 512 << 20

var (
	// includeFlag matches a flag that names a folder of headers or a header, in a command or a list.
	includeFlag = lazy.MustCompile(
		`(?:^|[\s\[,"'])(-I|-isystem|-iquote|-idirafter|-include|-imacros)[\s,]*(?:"([^"]+)"|'([^']+)'|([^\s,\]"']+))`)
	quotedInclude = lazy.MustCompile(`(?m)^[ \t]*#[ \t]*(?:include|import)[ \t]*"([^"\n]+)"`)
)

// includes is what has been found out about where a C or C++ project's headers are.
type includes struct {
	searched map[string]bool // folders looked at for flags, and headers read for their includes
	folders  []string        // those that flags name
}

// systemIncludeWatchers lists the folders that a compiler searches without a flag.
func systemIncludeWatchers(launch *Launch) []watcher {
	watchers := []watcher{treeWatcher("/usr/include"), treeWatcher("/usr/local/include")}
	for _, name := range []string{"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"} {
		for _, dir := range filepath.SplitList(launch.Env.Get(name)) {
			watchers = append(watchers, treeWatcher(resolve(launch.Dir, dir)))
		}
	}
	return watchers
}

// watchIncludes follows the headers that a document may reach outside the watched
// tree. clangd registers no watcher.
func (in *instance) watchIncludes(path string, content *text.Text) {
	if database, chosen := in.launch.Initialization["compilationDatabasePath"].(string); chosen {
		in.readFlags(database)
	}
	for dir := filepath.Dir(path); dir != "/"; dir = filepath.Dir(dir) {
		in.readFlags(dir)
		in.readFlags(filepath.Join(dir, "build"))
	}
	in.watchQuoted(path, content.String())
}

// readFlags reads, once, the compiler flags that a folder records.
func (in *instance) readFlags(dir string) {
	if in.docs.includes.searched[dir] {
		return
	}
	in.docs.includes.searched[dir] = true
	for _, name := range []string{"compile_flags.txt", ".clangd"} {
		content, _ := text.ReadBytes(filepath.Join(dir, name), text.MaxFileBytes)
		flags := string(content)
		if name == "compile_flags.txt" {
			flags = quoteFlags(strings.FieldsFunc(flags, func(r rune) bool { return r == '\n' || r == '\r' }))
		}
		in.watchFlags(dir, flags)
	}
	var commands []struct {
		Directory, Command string
		Arguments          []string
	}
	content, _ := text.ReadBytes(filepath.Join(dir, "compile_commands.json"), maxDatabaseBytes)
	_ = json.Unmarshal(content, &commands) // the server cannot use a malformed one either
	for _, command := range commands {
		in.watchFlags(resolve(dir, command.Directory), command.Command+" "+quoteFlags(command.Arguments))
	}
	for _, name := range []string{"compile_flags.txt", ".clangd", "compile_commands.json"} {
		if holds(dir, name) {
			in.watchers.add(fileWatcher(filepath.Join(dir, name)))
		}
	}
}

// quoteFlags joins arguments so that includeFlag finds a path with spaces whole.
func quoteFlags(arguments []string) string {
	var line strings.Builder
	for _, argument := range arguments {
		switch {
		case !strings.Contains(argument, " "):
			line.WriteString(argument + " ")
		case strings.HasPrefix(argument, "-I"):
			line.WriteString(`-I"` + argument[len("-I"):] + `" `)
		default:
			line.WriteString(`"` + argument + `" `)
		}
	}
	return line.String()
}

func (in *instance) watchFlags(dir, flags string) {
	for _, flag := range includeFlag.FindAllStringSubmatch(flags, -1) {
		path := resolve(dir, flag[2]+flag[3]+flag[4])
		switch {
		case flag[1] == "-include" || flag[1] == "-imacros":
			in.watchers.add(fileWatcher(path))
		case !slices.Contains(in.docs.includes.folders, path):
			in.docs.includes.folders = append(in.docs.includes.folders, path)
			if !in.disk.Covers(filepath.Join(path, "header.h")) {
				in.watchers.add(treeWatcher(path))
			}
		}
	}
}

// watchQuoted follows the quoted includes of a file and of those that it includes,
// since a path such as "../x.h" can lead out of every folder that flags name.
func (in *instance) watchQuoted(path, source string) {
	dirs := append([]string{filepath.Dir(path)}, in.docs.includes.folders...)
	for _, include := range quotedInclude.FindAllStringSubmatch(source, -1) {
		name := include[1]
		header := resolve(dirs[0], name)
		if at := slices.IndexFunc(dirs, func(dir string) bool { return holds("/", resolve(dir, name)) }); at >= 0 {
			header = resolve(dirs[at], name)
		}
		if in.docs.includes.searched[header] {
			continue
		}
		in.docs.includes.searched[header] = true
		if !in.followsHeader(header) {
			in.watchers.add(fileWatcher(header))
		}
		content, _ := text.ReadBytes(header, text.MaxFileBytes)
		in.watchQuoted(header, string(content))
	}
}

// followsHeader reports whether a header is followed without a watcher of its own.
func (in *instance) followsHeader(header string) bool {
	if in.disk.Covers(header) {
		return true
	}
	inFolder := func(dir string) bool {
		return root.Under(dir, header) && !in.disk.Covers(filepath.Join(dir, "header.h"))
	}
	return matches(in.heard.patterns.reads, header) && slices.ContainsFunc(in.docs.includes.folders, inFolder)
}
