package pyenv

import (
	"path"

	"codeintel/internal/catalog"
)

// HoldsTests goes by the names that Python's runners look for. The path is relative to the root.
func HoldsTests(file string) bool {
	name := path.Base(file)
	return name == "test.py" || name == "tests.py" || catalog.HoldsTests(file)
}

// IsTestFile adds the files that are there to serve tests.
func IsTestFile(file string) bool {
	return path.Base(file) == "conftest.py" || HoldsTests(file) || catalog.IsTestFile(file)
}
