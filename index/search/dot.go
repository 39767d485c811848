package search

// plainDot multiplies signed bytes by as many weights, and sums.
func plainDot(row []byte, weights []int16) (sum int32) {
	weights = weights[:len(row)]
	for i, x := range row {
		sum += int32(int8(x)) * int32(weights[i])
	}
	return sum
}
