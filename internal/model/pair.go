package model

// Pair gives each current finding the index of the old one that it continues, or -1
// if it is new. Each pass pairs, in order, those still single whose keys are equal.
func Pair[K comparable](
	old, current []Diagnostic,
	passes int,
	oldKey, currentKey func(d Diagnostic, pass int) K,
) []int {
	pairs, taken := make([]int, len(current)), make([]bool, len(old))
	for i := range pairs {
		pairs[i] = -1
	}
	for pass := range passes {
		single := map[K][]int{}
		for i, d := range old {
			if !taken[i] {
				key := oldKey(d, pass)
				single[key] = append(single[key], i)
			}
		}
		for i := 0; i < len(current) && len(single) > 0; i++ {
			if pairs[i] >= 0 {
				continue
			}
			if key := currentKey(current[i], pass); len(single[key]) > 0 {
				pairs[i], single[key] = single[key][0], single[key][1:]
				taken[pairs[i]] = true
			}
		}
	}
	return pairs
}
