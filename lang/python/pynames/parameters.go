package pynames

import (
	"slices"
	"strings"

	"codeintel/internal/lazy"
	"codeintel/internal/names"
	"codeintel/internal/syntax"
)

var _ names.Inputs = Rules{}

var (
	// cellMark starts a cell of a notebook that Jupytext keeps as a script.
	cellMark = lazy.MustCompile(`^# ?(%%|\+\s|[-+]\s*$)`)
	// parametersTag is the tag as Jupytext writes it after that mark, and as Quarto does within the cell.
	parametersTag = lazy.MustCompile(`(?m)^#.*\btags\s*[=:]\s*\[[^\]\n]*\bparameters\b`)
)

// SetFromOutside implements names.Inputs, for the parameters that papermill and the like give a notebook.
func (Rules) SetFromOutside(file *names.File, name *syntax.Node) string {
	if !isNotebookParameter(file, name) {
		return ""
	}
	return "its cell is tagged parameters, so whoever runs the notebook may set it by this name"
}

func isNotebookParameter(file *names.File, name *syntax.Node) bool {
	target := name
	for target.Up().Is("pattern_list", "tuple_pattern", "list_pattern") {
		target = target.Up()
	}
	isAssigned := target.Up().Is("assignment") && target.Field == "left"
	if !isAssigned || name.Within("function_definition", "class_definition") != nil {
		return false
	}
	if number := file.Text.CellAt(file.Text.Position(name.Start).Line).Cell; number > 0 {
		cell := file.Text.Cells()[number-1]
		return slices.Contains(cell.Tags, "parameters") || parametersTag.MatchString(cell.Source)
	}
	if !strings.Contains(file.Text.String(), "parameters") {
		return false
	}
	for line := file.Text.Position(name.Start).Line; line > 0; line-- {
		if mark := file.Text.Line(line); cellMark.MatchString(mark) {
			return parametersTag.MatchString(mark)
		}
	}
	return false
}

// checkNotebookParameters looks at each edited use, since a later cell may assign the name again.
func (h *hazardSearch) checkNotebookParameters() {
	for _, use := range h.Renamed() {
		if why := (Rules{}).SetFromOutside(use.File, use.Node); why != "" {
			h.found.Add(names.Convention, use, "%s", why)
		}
	}
}
