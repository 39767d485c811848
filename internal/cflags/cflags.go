// Package cflags reads where a C or C++ build looks for headers, from the files in which clangd finds its flags.
package cflags

import (
	"encoding/json"
	"path/filepath"
	"strings"

	"codeintel/internal/lazy"
	"codeintel/internal/text"
)

// maxDatabaseBytes is the largest compile_commands.json that is read.
const maxDatabaseBytes = 512 << 20

// Records are the names of the files that hold flags.
var Records = []string{"compile_flags.txt", ".clangd", "compile_commands.json"}

// Variables are those that list folders of headers.
var Variables = []string{"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"}

// Place is a folder of headers, or a header, that a flag names.
type Place struct {
	Flag, Path string
}

// IsHeader reports whether it is a file that is read before each source file.
func (p Place) IsHeader() bool { return p.Flag == "-include" || p.Flag == "-imacros" }

// includeFlag matches such a flag in a command or a list.
var includeFlag = lazy.MustCompile(
	`(?:^|[\s\[,"'])(-I|-isystem|-iquote|-idirafter|-include|-imacros)[\s,]*(?:"([^"]+)"|'([^']+)'|([^\s,\]"']+))`)

// Read lists, once each, the places that a record names. One that is absent or malformed names none, as for clangd.
func Read(record string) (places []Place) {
	isListed := map[Place]bool{}
	add := func(dir, flags string) {
		for _, flag := range includeFlag.FindAllStringSubmatch(flags, -1) {
			place := Place{Flag: flag[1], Path: resolve(dir, flag[2]+flag[3]+flag[4])}
			if !isListed[place] {
				isListed[place] = true
				places = append(places, place)
			}
		}
	}
	dir := filepath.Dir(record)
	content, _ := text.ReadBytes(record, maxDatabaseBytes)
	switch filepath.Base(record) {
	case "compile_flags.txt":
		add(dir, quote(strings.FieldsFunc(string(content), func(r rune) bool { return r == '\n' || r == '\r' })))
	case ".clangd":
		add(dir, string(content))
	default:
		var commands []struct {
			Directory, Command string
			Arguments          []string
		}
		_ = json.Unmarshal(content, &commands)
		for _, command := range commands {
			add(resolve(dir, command.Directory), command.Command+" "+quote(command.Arguments))
		}
	}
	return places
}

// quote joins arguments so that includeFlag finds a path with spaces whole.
func quote(arguments []string) string {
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

func resolve(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}
