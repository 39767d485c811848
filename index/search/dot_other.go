//go:build !amd64

package search

func dot(row []byte, weights []int16) int32 { return plainDot(row, weights) }
