package pyenv

import (
	"slices"
	"strings"

	"codeintel/internal/syntax"
)

// operands are a node's children without punctuation, keywords and comments.
func operands(node *syntax.Node) []*syntax.Node {
	return slices.DeleteFunc(slices.Clone(node.All()), func(child *syntax.Node) bool {
		return strings.HasPrefix(child.Type, "'") || child.Is("comment", "line_continuation")
	})
}

// argument is a call's argument at a position, or nil.
func argument(call *syntax.Node, position int) *syntax.Node {
	given := operands(call.Child("arguments"))
	if position >= len(given) || given[position].Is("keyword_argument") {
		return nil
	}
	return given[position]
}

// keyword is the value that a call passes by name, or nil.
func keyword(call *syntax.Node, name string) *syntax.Node {
	for _, given := range call.Child("arguments").All("keyword_argument") {
		if given.Child("name").Text() == name {
			return given.Child("value")
		}
	}
	return nil
}

// unwrapped is an expression without the parentheses around it.
func unwrapped(node *syntax.Node) *syntax.Node {
	for node.Is("parenthesized_expression") && len(operands(node)) == 1 {
		node = operands(node)[0]
	}
	return node
}

// unsubscripted is Base for Base[Order].
func unsubscripted(node *syntax.Node) *syntax.Node {
	for node.Is("subscript") {
		node = node.Child("value")
	}
	return node
}

// literal is the text between a string's quotes, or "" for any other node.
func literal(node *syntax.Node) string {
	node = unwrapped(node)
	if !node.Is("string", "concatenated_string") {
		return ""
	}
	var content strings.Builder
	for _, part := range node.Find("string_content") {
		content.WriteString(part.Text())
	}
	return content.String()
}

// lastName is Order for Order, app.Order, "shop.Order" and Order[T].
func lastName(node *syntax.Node) string {
	node = unsubscripted(unwrapped(node))
	switch {
	case node.Is("identifier"):
		return node.Text()
	case node.Is("attribute"):
		return node.Child("attribute").Text()
	}
	dotted := literal(node)
	return dotted[strings.LastIndex(dotted, ".")+1:]
}

// calleeName is the last name of what a call calls, or "" for any other node.
func calleeName(node *syntax.Node) string {
	if !node.Is("call") {
		return ""
	}
	return lastName(node.Child("function"))
}

// assignments are those that are statements of a block or module itself.
func assignments(block *syntax.Node) []*syntax.Node {
	var found []*syntax.Node
	for _, statement := range block.All("expression_statement") {
		found = append(found, statement.All("assignment")...)
	}
	return found
}

// assigned is the value that a block last gives a name, or nil.
func assigned(block *syntax.Node, name string) *syntax.Node {
	var value *syntax.Node
	for _, assignment := range assignments(block) {
		if assignment.Child("left").Text() == name {
			value = assignment.Child("right")
		}
	}
	return value
}

// definitions are a block's own functions or classes, decorated or not.
func definitions(block *syntax.Node, kind string) []*syntax.Node {
	var found []*syntax.Node
	for _, statement := range block.All() {
		if statement.Is("decorated_definition") {
			statement = statement.Child("definition")
		}
		if statement.Is(kind) {
			found = append(found, statement)
		}
	}
	return found
}

// boundNames are the functions and variables that a block's own statements bind.
func boundNames(block *syntax.Node) []string {
	var names []string
	for _, function := range definitions(block, "function_definition") {
		names = append(names, function.Child("name").Text())
	}
	for _, assignment := range assignments(block) {
		if target := assignment.Child("left"); target.Is("identifier") {
			names = append(names, target.Text())
		}
	}
	return names
}

// attributesSet are the names that assignments below a node set on one of some objects, such as self.
func attributesSet(node *syntax.Node, objects ...string) []string {
	var names []string
	for _, assignment := range node.Find("assignment") {
		targets := []*syntax.Node{assignment.Child("left")}
		if targets[0].Is("pattern_list", "tuple_pattern") {
			targets = targets[0].All()
		}
		for _, target := range targets {
			if target.Is("attribute") && slices.Contains(objects, target.Child("object").Text()) {
				names = append(names, target.Child("attribute").Text())
			}
		}
	}
	return names
}

// givenValues are the values that a script gives a name: by assignment, by keyword, or as a dict's key.
func givenValues(script *syntax.Node, name string) []*syntax.Node {
	var values []*syntax.Node
	for _, node := range script.Find("assignment", "keyword_argument", "pair") {
		switch {
		case node.Child("left").Text() == name:
			values = append(values, node.Child("right"))
		case node.Child("name").Text() == name, literal(node.Child("key")) == name:
			values = append(values, node.Child("value"))
		}
	}
	return values
}
