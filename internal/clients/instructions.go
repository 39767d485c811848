package clients

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"codeintel/internal/clients/configfile"
	"codeintel/internal/lazy"
)

const blockStart, blockEnd = "<!-- codeintel:begin", "<!-- codeintel:end -->"

var sealedBlock = lazy.MustCompile(`(?s)` + blockStart + ` (\w+) -->(.*?)` + blockEnd)

// advice names shell commands, since subagents never see a server's instructions. It gives no
// orders, which models take for an injection.
const advice = "`codeintel` answers questions about code, using language servers, " +
	"as the MCP tool `code_intel` and from the shell:\n\n" +
	"- `codeintel refs NAME` lists a symbol's uses; `def`, `callers` and `source` work alike.\n" +
	"- `codeintel search \"what the code does\"` finds code when the name is unknown.\n" +
	"- `codeintel check PATH` lists errors; `codeintel check --since HEAD` only the new ones, in any file.\n" +
	"- `codeintel rename NAME NEW` previews a verified rename, and `--apply` makes it."

// instructionFiles are those that a client may read. It reads only the first that it finds, so a
// new file could hide the user's own.
type instructionFiles struct {
	// usual gets the block, unless the user has written one of the preferred.
	usual     string
	preferred []string
	// hides is a file that the client reads only while it finds no other. The block then imports it.
	hides string
}

func (f instructionFiles) files() []file {
	if f.usual == "" {
		return nil
	}
	chosen, imported := f.usual, ""
	if i := slices.IndexFunc(f.preferred, hasOwnText); i >= 0 {
		chosen = f.preferred[i]
	} else if f.hides != "" && hasOwnText(f.hides) {
		imported = filepath.Base(f.hides)
	}
	files := []file{instructionFile(chosen, imported)}
	for _, path := range append([]string{f.usual}, f.preferred...) {
		if !slices.ContainsFunc(files, func(known file) bool { return known.path == path }) {
			other := instructionFile(path, "")
			other.unused = true
			files = append(files, other)
		}
	}
	return files
}

func block(imported string) string {
	body := advice
	if imported != "" {
		body = "@" + imported + "\n\n" + advice
	}
	return blockStart + " " + seal(body) + " -->\n" + body + "\n" + blockEnd
}

// findBlock gives the block as any release wrote it, or "" if there is none or it has been edited.
func findBlock(content string) string {
	for _, match := range sealedBlock.FindAllStringSubmatch(content, -1) {
		if seal(match[2]) == match[1] {
			return match[0]
		}
	}
	return ""
}

// withoutBlock also removes the second copy that a merge may have left.
func withoutBlock(content string) string {
	for cut := true; cut && findBlock(content) != ""; {
		content, cut = configfile.CutBlock(content, findBlock(content))
	}
	return content
}

func hasOwnText(path string) bool {
	content, err := configfile.Read(path)
	return err != nil || strings.TrimSpace(withoutBlock(content.Text)) != ""
}

func instructionFile(path, imported string) file {
	remove := func(content string) (edited, error) {
		result := edited{text: withoutBlock(content)}
		if strings.Contains(result.text, blockStart) {
			result.note("the block of instructions has been edited, and stays as it is")
		}
		return result, nil
	}
	add := func(content string) (edited, error) {
		if !strings.Contains(content, blockStart) {
			return edited{text: configfile.AppendBlock(content, block(imported)), grew: true}, nil
		}
		found := findBlock(content)
		if found == "" {
			return remove(content) // for its note
		}
		return edited{text: configfile.ReplaceBlock(content, found, block(cmp.Or(imported, importIn(found))))}, nil
	}
	return file{path: path, what: "instructions", shared: true, add: add, remove: remove}
}

// importIn names the file that a block imports. An update must not hide that file again.
func importIn(block string) string {
	for line := range strings.Lines(block) {
		if name, isImport := strings.CutPrefix(line, "@"); isImport {
			return strings.TrimSpace(name)
		}
	}
	return ""
}
