package mcp

import (
	"bytes"
	"encoding/json"
	"slices"

	"codeintel/core"
)

// object is a JSON object that keeps its members' order and their exact values.
type object []member

type member struct {
	key   string
	value json.RawMessage
}

// decode reports whether valid JSON is an object.
func (o *object) decode(raw []byte) bool {
	decoder := json.NewDecoder(bytes.NewReader(raw))
	if first, _ := decoder.Token(); first != json.Delim('{') {
		return false
	}
	for decoder.More() {
		var value json.RawMessage
		key, err := decoder.Token()
		if err != nil || decoder.Decode(&value) != nil {
			return false
		}
		o.set(key.(string), value)
	}
	return true
}

func (o object) index(key string) int {
	return slices.IndexFunc(o, func(m member) bool { return m.key == key })
}

func (o object) get(key string) json.RawMessage {
	if i := o.index(key); i >= 0 {
		return o[i].value
	}
	return nil
}

func (o *object) set(key string, value any) {
	if i := o.index(key); i >= 0 {
		(*o)[i].value = core.Encode(value)
	} else {
		*o = append(*o, member{key, core.Encode(value)})
	}
}

func (o object) MarshalJSON() ([]byte, error) {
	members := make([][]byte, len(o))
	for i, m := range o {
		members[i] = slices.Concat(core.Encode(m.key), []byte(":"), m.value)
	}
	return slices.Concat([]byte("{"), bytes.Join(members, []byte(",")), []byte("}")), nil
}
