package node

import (
	"fmt"
	"slices"
	"strings"

	"codeintel/internal/lazy"
)

var collectionSize = lazy.MustCompile(`\((\d+)\)$`)

// preview asks for the first parts of each object. V8 would walk the whole of a long
// array to make its preview, so that is made from a copy of its start.
func (t *target) preview(all []property) {
	waits := map[*remoteObject]func(any) error{}
	for _, p := range all {
		if p.Value == nil || p.Value.Type != "object" || p.Value.ObjectID == "" || p.Value.Preview != nil ||
			p.Value.Subtype == "error" {
			continue
		}
		function := "function () { return this }"
		if size := collectionSize.FindStringSubmatch(
			p.Value.Description,
		); size != nil && len(size[1]) > 3 &&
			strings.HasSuffix(p.Value.Subtype, "array") {
			function = fmt.Sprintf(
				"function () { return Array.from({ length: %d }, (_, i) => Object.getOwnPropertyDescriptor(this, i)?.value) }",
				shownParts+1,
			)
		}
		waits[p.Value] = t.start("Runtime.callFunctionOn", object{
			"objectId":            p.Value.ObjectID,
			"functionDeclaration": function,
			"objectGroup":         stopGroup,
			"generatePreview":     true,
			"silent":              true,
		})
	}
	for value, wait := range waits {
		var reply struct{ Result remoteObject }
		if wait(&reply) == nil && reply.Result.Preview != nil && reply.Result.Subtype != "error" {
			value.Preview = reply.Result.Preview
			value.Preview.Description = value.Description
		}
	}
}

// properties lists an object's own properties, private fields and internal slots.
func (t *target) properties(objectID string) ([]property, error) {
	var reply struct{ Result, PrivateProperties, InternalProperties []property }
	err := t.call("Runtime.getProperties", object{"objectId": objectID, "ownProperties": true}, &reply)
	return slices.DeleteFunc(
		slices.Concat(reply.Result, reply.PrivateProperties, reply.InternalProperties),
		func(p property) bool {
			return p.Name == "[[Prototype]]" || p.Name == "Symbol(codeintel.throw)"
		},
	), err
}

const largestPage = 1000

// items copies a page of a collection, so that a million items never cross the socket.
func (t *target) items(collection remoteObject, start, count int) ([]property, error) {
	return t.copied(collection, fmt.Sprintf(`function () {
		const kind = %q, start = %d, end = start + %d, page = Object.create(null);
		if (kind === "map" || kind === "set") {
			let i = 0;
			for (const [key, value] of (kind === "map" ? Map : Set).prototype.entries.call(this)) {
				if (i >= end) break;
				if (i >= start) page[i] = kind === "map" ? { key, value } : value;
				i++;
			}
			return page;
		}
		for (let i = start; i < end && i < this.length; i++) {
			Object.defineProperty(page, i, Object.getOwnPropertyDescriptor(this, i) ?? { value: undefined });
		}
		return page;
	}`, collection.Subtype, start, count))
}

// fields is a page of an object's properties. Only a huge object's page is copied,
// since a copy lacks private fields.
func (t *target) fields(value remoteObject, start, count int) ([]property, error) {
	if value.Subtype != "proxy" {
		found, err := t.copied(value, fmt.Sprintf(`function () {
			const names = Object.getOwnPropertyNames(this), page = Object.create(null);
			if (names.length <= %d) return;
			for (const name of names.slice(%d, %[2]d + %d)) {
				Object.defineProperty(page, name, Object.getOwnPropertyDescriptor(this, name));
			}
			return page;
		}`, largestPage, start, count))
		if found != nil || err != nil {
			return found, err
		}
	}
	found, err := t.properties(value.ObjectID)
	return window(found, start, count), err
}

// copied lists the object that a function makes of value. It is nil if the function makes none.
func (t *target) copied(value remoteObject, function string) ([]property, error) {
	page, err := t.callOn(value, function, stopGroup)
	if err != nil || page.ObjectID == "" {
		return nil, err
	}
	found, err := t.properties(page.ObjectID)
	return append([]property{}, found...), err
}
