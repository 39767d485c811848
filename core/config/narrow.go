package config

import (
	"slices"
	"strings"
)

// NarrowedBy adds what an untrusted layer says about leaving files out of the index. That can
// run nothing and weaken no verdict, so it needs no trust, nor need the rest of the layer be valid.
func (c Config) NarrowedBy(untrusted Layer) Config {
	if untrusted.Values["index"] == false {
		c.Index = false
	}
	listed, isList := untrusted.Values["index_exclude"].([]any)
	if !isList {
		listed = []any{untrusted.Values["index_exclude"]}
	}
	for _, entry := range listed {
		patterns, _ := entry.(string)
		for pattern := range strings.FieldsFuncSeq(patterns, func(r rune) bool { return r == '\n' }) {
			if !strings.HasPrefix(pattern, "!") { // which could bring back what the user left out
				c.IndexExclude = append(slices.Clip(c.IndexExclude), pattern)
			}
		}
	}
	return c
}
