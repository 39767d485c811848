package syntax

import "codeintel/index/facts"

func extract(language string, _ []byte) *facts.File { return &facts.File{Language: language} }
