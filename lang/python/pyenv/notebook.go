package pyenv

import (
	"slices"
	"strings"

	"codeintel/internal/lazy"
	"codeintel/internal/model"
	"codeintel/internal/text"
)

var (
	// kernelNames are those that IPython defines.
	kernelNames = lazy.MustCompile(`^(display|get_ipython|In|Out|exit|quit|__IPYTHON__|_{1,3}|_i{1,3}|_i?\d+|_[iod]h)$`)
	// definesUnseen is a magic that brings in names which it does not spell.
	definesUnseen = lazy.MustCompile(`(?m)#% (%?run\b|%pylab\b|%store +-r *$).*`)
	liveMagic     = lazy.MustCompile(`(?m)#% .*`)
	// onlyReads is a live magic that defines no name: a shell command, a question, or the text of a file or a script.
	onlyReads = lazy.MustCompile(`#% ([!?].*|[\w.]+\?.*|%%(writefile|file)\b.*(\n#% .*)*)` +
		`|(?P<options>#% %%(?:ba)?sh\b.*)(\n#% .*)*`)
	installs = lazy.MustCompile(`(?m)#[%|] [%!]?(?:.*\s)?(?:pip3?|conda|mamba|uv) +(?:install|add) +(.*)`)
	// scriptsOnly is what a checker says of a script, and is not so for cells that run one at a time.
	scriptsOnly = lazy.MustCompile(`__future__.* (beginning|top) of the file|not exported from module "IPython`)
	awaitsAtTop = lazy.MustCompile(`(await|async|asynchronous).*(allowed only within|outside of|within an async)`)
)

var (
	undefinedRules = []string{"reportUndefinedVariable", "unresolved-reference", "F821"}
	// habitRules object to what notebooks are for: trying a definition again, showing a value, importing late.
	habitRules = strings.Fields(`reportRedeclaration reportUnusedExpression reportWildcardImportFromLibrary
		conflicting-declarations F811 F404 E402 E703 B015 B018 D100 N999 INP001 I001 E302 E303 E305 W391`)
)

// ReviewCells drops the findings that come of checking a notebook as one script, whichever checker made them.
// The notes say what the verdict lacks.
func ReviewCells(file File, found []model.Diagnostic) (kept []model.Diagnostic, notes []string) {
	if !text.HasCells(file.Path) {
		return found, nil
	}
	script := file.Text.String()
	magics := strings.Join(liveMagic.FindAllString(script, -1), "\n")
	defining := strings.Join(liveMagic.FindAllString(onlyReads.ReplaceAllString(script, "$options"), -1), "\n")
	var presumed []string
	unseen := definesUnseen.FindStringIndex(script)
	for _, d := range found {
		start, _ := file.Text.Offset(d.Start()) // it was made from this text
		from, to := file.Text.WordAt(start)
		name, isUndefined := file.Text.Slice(from, to), slices.Contains(undefinedRules, d.Code)
		isSyntax := d.Code == "" || d.Code == "invalid-syntax"
		switch {
		case !isSyntax && !file.Text.IsCode(start):
		case slices.Contains(habitRules, d.Code), scriptsOnly.MatchString(d.Message):
		case awaitsAtTop.MatchString(d.Message) && !inFunction(file.Text, d.Line):
		case isUndefined && kernelNames.MatchString(name):
		case d.Code == "F401" && text.IndexWord(magics, name) >= 0:
		case isUndefined && text.IndexWord(defining, name) >= 0:
			presumed = append(presumed, name)
		case isUndefined && unseen != nil && unseen[0] < int(start):
			line := file.Text.LineName(file.Text.Position(model.Offset(unseen[0])).Line)
			notes = []string{"undefined names are not reported after the magic at " + line + ", which may define them"}
		default:
			kept = append(kept, d)
		}
	}
	if len(presumed) > 0 {
		slices.Sort(presumed)
		notes = append(notes, "only a magic could define "+model.Some(slices.Compact(presumed), shownRules))
	}
	return kept, notes
}

// UnclosedCells reports what a script can carry from one line to the next, and a notebook not from cell to cell.
func UnclosedCells(file File) (found []model.Diagnostic) {
	for _, open := range file.Text.Unclosed() {
		found = append(found, model.Diagnostic{
			Location: file.Text.Location(file.Path, model.Offset(open.At), model.Offset(open.At+len(open.Text))),
			Severity: model.Error, Code: "invalid-syntax", Source: "codeintel",
			Message: "the cell ends with this " + open.Text + " still open; each cell runs alone",
		})
	}
	return found
}

var opensFunction = lazy.MustCompile(`^\s*(async +)?def `)

// inFunction goes by the indentation of the lines above.
func inFunction(script *text.Text, line int) bool {
	for depth := len(script.Line(line)) + 1; line > 0 && depth > 0; line-- {
		code := strings.TrimLeft(script.Line(line), " \t")
		indent := len(script.Line(line)) - len(code)
		if code == "" || code[0] == '#' || code[0] == ')' || indent >= depth {
			continue
		}
		if opensFunction.MatchString(code) {
			return true
		}
		depth = indent
	}
	return false
}

// kernelDependencies are what a notebook installs for itself, and what its kernel comes with.
func kernelDependencies(file File) []string {
	if !text.HasCells(file.Path) {
		return nil
	}
	required := []string{"ipython", "ipykernel"}
	for _, command := range installs.FindAllStringSubmatch(file.Text.String(), -1) {
		for word := range strings.FieldsSeq(command[1]) {
			if !strings.HasPrefix(word, "-") {
				required = append(required, strings.Trim(word, `"'`))
			}
		}
	}
	return requiredBy(required)
}
