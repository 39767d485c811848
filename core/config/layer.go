package config

import (
	"bytes"
	"encoding/json"
	"errors"
	"maps"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"codeintel/internal/model"
	"codeintel/internal/strict"
	"codeintel/internal/text"
)

// The names of the config files: the user's, in the state folder, and the project's, at its root.
const UserFile, ProjectFile = "config.yaml", ".codeintel.yaml"

const maxFileBytes = 256 << 10

// Layer is the settings from one place.
type Layer struct {
	Origin string
	Values map[string]any
}

// ReadFile loads a YAML file. One that does not exist is an empty layer. The
// file's text is returned even when it cannot be understood.
func ReadFile(path string) (Layer, string, error) {
	layer := Layer{Origin: path}
	content, err := text.ReadBytes(path, maxFileBytes)
	if model.Is(err, model.NotFound) {
		return layer, "", nil
	}
	if err == nil {
		// Windows tools write UTF-16, and a review must show the text that counts.
		content, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	}
	if err == nil {
		_, err = text.Decode("it", content)
	}
	if err == nil {
		layer.Values, err = decodeYAML(content)
	}
	if err != nil {
		err = model.Problemf(model.InvalidConfig, "%s is not a YAML mapping of settings (%v); correct it", path, err)
	}
	return layer, string(bytes.ToValidUTF8(content, []byte("?"))), err
}

// Merge lays each layer over those before it. Entries of servers, adapters and
// debug_targets are replaced whole, by name. A null leaves a key as it was.
func Merge(layers ...Layer) (Config, error) {
	merged := Default()
	for _, layer := range layers {
		values := maps.Clone(layer.Values)
		maps.DeleteFunc(values, func(_ string, value any) bool { return value == nil })
		if err := takeFormat(layer.Origin, values); err != nil {
			return Config{}, err
		}
		encoded, err := json.Marshal(values)
		if err != nil {
			err = errors.New("every key must be text, and every number finite")
		} else if err = strict.Decode(encoded, &merged, "key"); err == nil {
			err = merged.validate()
		}
		if err != nil {
			return Config{}, model.Problemf(model.InvalidConfig, "%s: %v", layer.Origin, err)
		}
	}
	return merged, nil
}
