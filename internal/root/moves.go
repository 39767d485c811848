package root

import "slices"

// Move takes a file, or a folder with all that is in it, to another path.
type Move struct {
	From string `json:"from"`
	To   string `json:"to"`
}

// Moves are made together. None starts or ends within another.
type Moves []Move

// Place is where a path lies afterwards.
func (m Moves) Place(path string) string {
	for _, move := range m {
		if Under(move.From, path) {
			return move.To + path[len(move.From):]
		}
	}
	return path
}

// Carry reports whether a path goes with one of the moves.
func (m Moves) Carry(path string) bool {
	return slices.ContainsFunc(m, func(move Move) bool { return Under(move.From, path) })
}

// Inverse takes the moves back.
func (m Moves) Inverse() Moves {
	var inverse Moves
	for _, move := range slices.Backward(m) {
		inverse = append(inverse, Move{From: move.To, To: move.From})
	}
	return inverse
}
