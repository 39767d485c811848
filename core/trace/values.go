package trace

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"codeintel/core/present"
	"codeintel/internal/lazy"
)

const (
	valueWidth = 80 // characters of one value
	shownParts = 3  // changed parts of one variable
	absent     = "<absent>"
)

// change is a part of a variable that differs between two of its descriptions.
type change struct{ path, old, now string }

// item is a part of a description. It has a key if it is a field or an entry.
type item struct {
	key, text string
	isField   bool
}

var identifier = lazy.MustCompile(`^#?[\pL_$][\pL\pN_$]*$`)

// split reads a description of the form HEAD(a, b), with any brackets. Head ends in the opening one.
func split(text string) (head string, items []item, ok bool) {
	open := strings.IndexAny(text, "([{\"'")
	if open < 0 || !strings.ContainsAny(text[open:open+1], "([{") {
		return "", nil, false
	}
	start, keyEnd, depth := open+1, 0, 0
	for i := start; i < len(text); i++ {
		switch b := text[i]; {
		case b == '"' || b == '\'':
			for i++; i < len(text) && text[i] != b; i++ {
				if text[i] == '\\' {
					i++
				}
			}
		case b == '(' || b == '[' || b == '{':
			depth++
		case depth > 0:
			if b == ')' || b == ']' || b == '}' {
				depth--
			}
		case (b == ':' || b == '=') && keyEnd == 0:
			keyEnd = i
		case b == ',' || b == ')' || b == ']' || b == '}':
			if part := itemAt(text, start, keyEnd, i); part.text != "" {
				items = append(items, part)
			}
			if b != ',' {
				return text[:open+1], items, i == len(text)-1
			}
			start, keyEnd = i+1, 0
		}
	}
	return "", nil, false
}

func itemAt(text string, start, keyEnd, end int) item {
	if keyEnd == 0 {
		return item{text: strings.TrimSpace(text[start:end])}
	}
	key := strings.TrimSpace(text[start:keyEnd])
	return item{key: key, text: strings.TrimSpace(text[keyEnd+1 : end]), isField: identifier.MatchString(key)}
}

// changes finds the innermost parts in which two descriptions differ.
func changes(path, old, now string) []change {
	if old == now {
		return nil
	}
	whole := []change{{path, old, now}}
	oldHead, oldItems, oldOK := split(old)
	head, items, ok := split(now)
	if !ok || !oldOK || head != oldHead || unread.MatchString(old) || unread.MatchString(now) {
		return whole
	}
	isNamed := len(head) > 1 && strings.HasSuffix(head, "(")
	if isNamed && len(items) == 1 && len(oldItems) == 1 && items[0].key+oldItems[0].key == "" {
		return changes(path, oldItems[0].text, items[0].text) // a wrapper, such as a subclass of a dictionary
	}
	var found []change
	before, after := byPath(path, head, oldItems), byPath(path, head, items)
	index := map[string]string{}
	for _, part := range before {
		index[part.key] = part.text
	}
	for _, part := range after {
		found = append(found, changes(part.key, cmp.Or(index[part.key], absent), part.text)...)
		delete(index, part.key)
	}
	for _, part := range before {
		if _, gone := index[part.key]; gone {
			found = append(found, change{part.key, part.text, absent})
		}
	}
	if len(found) == 0 { // only the order differs
		return whole
	}
	return found
}

// byPath gives each item its path for a key. The members of a set are their own keys.
func byPath(path, head string, items []item) []item {
	named := slices.Clone(items)
	for i, part := range named {
		switch {
		case part.isField:
			named[i].key = path + "." + part.key
		case part.key != "":
			named[i].key = path + "[" + part.key + "]"
		case strings.HasSuffix(head, "{"):
			named[i].key, named[i].text = path+"{"+part.text+"}", "<present>"
		default:
			named[i].key = fmt.Sprintf("%s[%d]", path, i)
		}
	}
	return named
}

// briefly shows how a variable changed: whole if that is short, else by its parts, or around the first difference.
func briefly(name, old, now string) []change {
	if utf8.RuneCountInString(now) <= valueWidth && utf8.RuneCountInString(old) <= 2*valueWidth || old == "" {
		return []change{{name, present.Cut(old, valueWidth), present.Cut(now, valueWidth)}}
	}
	parts := changes(name, old, now)
	if len(parts) > shownParts {
		parts = []change{{name, old, now}}
	}
	for i := range parts {
		parts[i] = parts[i].narrowed()
	}
	return parts
}

// narrowed cuts both texts to the place at which they begin to differ.
func (c change) narrowed() change {
	old, now := []rune(c.old), []rune(c.now)
	same := 0
	for same < min(len(old), len(now)) && old[same] == now[same] {
		same++
	}
	if same > valueWidth*2/3 && max(len(old), len(now)) > valueWidth {
		from := same - valueWidth/3
		c.old, c.now = "…"+string(old[from:]), "…"+string(now[from:])
	}
	return change{present.Cut(c.path, valueWidth), present.Cut(c.old, valueWidth), present.Cut(c.now, valueWidth)}
}
