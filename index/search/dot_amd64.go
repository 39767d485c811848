package search

// dot is plainDot, sixteen bytes at a time.
func dot(row []byte, weights []int16) int32 {
	whole := len(row) &^ 15
	return dotBlocks(row[:whole], weights[:whole]) + plainDot(row[whole:], weights[whole:])
}

//go:noescape
func dotBlocks(row []byte, weights []int16) int32
