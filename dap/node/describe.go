package node

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

const (
	longestText = 4000 // characters
	shownParts  = 20
)

// describe is a value on one line, made from what the inspector has already sent.
func (o remoteObject) describe() string {
	switch {
	case o.Type == "string":
		return describeText(o.text())
	case o.Type == "function":
		return signature(o.Description)
	case o.Subtype == "error":
		return abbreviate(o.headline())
	case o.Preview != nil:
		return o.Preview.describe()
	}
	return cmp.Or(o.Description, string(o.Value), o.Type)
}

func (o remoteObject) unquoted() string {
	if o.Type == "string" {
		return abbreviate(o.text())
	}
	return o.describe()
}

// headline is an error without its stack.
func (o remoteObject) headline() string {
	if o.Subtype != "error" {
		return o.unquoted()
	}
	headline, _, _ := strings.Cut(o.Description, "\n    at ")
	return headline
}

func abbreviate(text string) string {
	count := 0
	for at := range text {
		count++
		if count > longestText {
			return text[:at] + "..."
		}
	}
	return text
}

func describeText(text string) string {
	short := abbreviate(text)
	quoted := strconv.Quote(short)
	if short != text {
		return fmt.Sprintf("%s (length %d)", strings.TrimSuffix(quoted, `"`), utf8.RuneCountInString(text))
	}
	return quoted
}

// signature is a function's source up to its body.
func signature(source string) string {
	head, _, _ := strings.Cut(source, "\n")
	head, _, _ = strings.Cut(head, "{")
	return "<" + abbreviate(cmp.Or(strings.TrimSpace(head), "function")) + ">"
}

func (p *preview) describe() string {
	if p == nil {
		return "..."
	}
	if p.Type != "object" || p.Subtype == "date" || p.Subtype == "regexp" || p.Subtype == "null" || p.Subtype == "error" {
		return describePart(p.Type, p.Description)
	}
	list := p.Subtype == "array" || p.Subtype == "typedarray"
	var parts []string
	for _, entry := range p.Entries {
		if entry.Key != nil {
			parts = append(parts, entry.Key.describe()+" => "+entry.Value.describe())
		} else {
			parts = append(parts, entry.Value.describe())
		}
	}
	for _, property := range p.Properties {
		_, err := strconv.Atoi(property.Name)
		switch part := describePart(property.Type, property.Value); {
		case list && err == nil:
			parts = append(parts, part)
		case p.Subtype != "typedarray" && p.Subtype != "map" && p.Subtype != "set":
			parts = append(parts, property.Name+": "+part)
		}
	}
	cut := p.Overflow || len(parts) > shownParts
	if cut {
		parts = append(parts[:min(len(parts), shownParts)], "...")
	}
	text, title := "{"+strings.Join(parts, ", ")+"}", p.Description+" "
	if list {
		text = "[" + strings.Join(parts, ", ") + "]"
	}
	if p.Description == "Object" || strings.HasPrefix(p.Description, "Array(") && !cut {
		title = ""
	}
	return title + text
}

func describePart(kind, value string) string {
	switch kind {
	case "string":
		return strconv.Quote(value)
	case "function":
		return "<function>"
	case "accessor":
		return "(getter)"
	}
	value, _, _ = strings.Cut(value, "\n")
	if value == "Object" {
		return "{...}"
	}
	return value
}
