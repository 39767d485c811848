package python

import (
	"context"

	"codeintel/internal/model"
	"codeintel/internal/syntax"
	"codeintel/lang"
)

var _ lang.Statements = Language{}

// StatementEnd is the end of the assignment that binds a name. Any other binding ends with its name.
func (Language) StatementEnd(ctx context.Context, f lang.SourceFile, name model.Offset) (model.Offset, error) {
	ends, err := lang.FromTree(ctx, f, "assignments", assignmentEnds)
	return max(name, ends[name]), err
}

func assignmentEnds(tree *syntax.Node) map[model.Offset]model.Offset {
	ends := map[model.Offset]model.Offset{}
	for _, assignment := range tree.Find("assignment", "augmented_assignment", "type_alias_statement") {
		target := assignment.Child("left")
		if target == nil {
			target = assignment
		}
		for _, name := range target.Find("identifier") {
			ends[name.Start] = assignment.End
		}
	}
	return ends
}
