package config

import (
	"fmt"
	"strconv"

	"codeintel/internal/model"
)

// Format is the version of the config files. One that names no version has the first.
const Format = 1

// takeFormat removes the key "version" from a layer's values, and refuses any format but ours.
func takeFormat(origin string, values map[string]any) error {
	version, named := values["version"]
	delete(values, "version")
	if named && fmt.Sprint(version) != strconv.Itoa(Format) {
		return model.Problemf(
			model.InvalidConfig,
			"%s has version %.40s, and this codeintel reads version %d; update codeintel, or correct it",
			origin,
			fmt.Sprint(version),
			Format,
		)
	}
	return nil
}
