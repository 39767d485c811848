// Package embed computes static embeddings from a model in the model2vec format:
// a text's vector is the normalised mean of its tokens' rows. It runs no network
// and fetches nothing.
package embed

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"codeintel/index/memo"
	"codeintel/internal/model"
)

// maxTokens is where model2vec cuts a text by default.
const maxTokens = 512

// Model is a loaded model. It never changes, and is safe for concurrent use.
type Model struct {
	// ID differs between models whose vectors must not be compared.
	ID        string
	tokenizer *tokenizer
	rows      tensor
	// A model with a quantised vocabulary scales each token's row, and shares rows between tokens.
	weights, mapping tensor
	spare            sync.Pool // of encoders
}

// Load reads the model in a folder. If nobody will ever write to its files in
// place, they are mapped, and stay so for the life of the process.
func Load(dir string, immutable bool) (*Model, error) {
	m, err := load(dir, immutable)
	if err != nil {
		return nil, model.Problemf(model.Unsupported,
			"%s is not a usable embedding model (%v); name a model2vec model with a WordPiece tokenizer", dir, err)
	}
	return m, nil
}

func load(dir string, immutable bool) (*Model, error) {
	weightsFile, tokenizerFile := filepath.Join(dir, "model.safetensors"), filepath.Join(dir, "tokenizer.json")
	identity := sha256.New()
	for _, file := range []string{weightsFile, tokenizerFile} {
		info, err := os.Stat(file)
		if err != nil {
			return nil, err
		}
		_, _ = fmt.Fprintln(identity, file, info.Size(), info.ModTime().UnixNano())
	}
	tokenizer, err := loadTokenizer(tokenizerFile)
	if err != nil {
		return nil, err
	}
	tensors, err := loadTensors(weightsFile, immutable)
	if err != nil {
		return nil, err
	}
	m := &Model{ID: fmt.Sprintf("%.6x", identity.Sum(nil)), tokenizer: tokenizer,
		rows: tensors["embeddings"], weights: tensors["weights"], mapping: tensors["mapping"]}
	return m, m.check()
}

func (m *Model) check() error {
	if len(m.rows.Shape) != 2 || m.Dimensions() <= 0 || m.Dimensions() > 4096 {
		return fmt.Errorf("it has no table named embeddings")
	}
	for _, perToken := range []tensor{m.weights, m.mapping} {
		if perToken.data != nil && perToken.count() < m.tokenizer.size {
			return fmt.Errorf("its weights do not cover its %d tokens", m.tokenizer.size)
		}
	}
	for token := range m.tokenizer.size {
		if row := m.row(token); row < 0 || row >= m.rows.Shape[0] {
			return fmt.Errorf("token %d has no embedding", token)
		}
	}
	return nil
}

// Dimensions is the length of a vector.
func (m *Model) Dimensions() int { return m.rows.Shape[1] }

func (m *Model) row(token int) int {
	if m.mapping.data != nil {
		return int(m.mapping.at(token))
	}
	return token
}

// Encoder holds the buffers for encoding. It is not safe for concurrent use.
type Encoder struct {
	model *Model
	scanner
	counts []uint16 // by token; all zero between calls
	vector []float32
}

// Encoder returns a new encoder.
func (m *Model) Encoder() *Encoder {
	return &Encoder{
		model: m, scanner: scanner{tokenizer: m.tokenizer, remembered: memo.New[int32](13)},
		counts: make([]uint16, m.tokenizer.size), vector: make([]float32, m.Dimensions()),
	}
}

// Encode returns the vector of one text.
func (m *Model) Encode(text string) []float32 {
	e, _ := m.spare.Get().(*Encoder)
	if e == nil {
		e = m.Encoder()
	}
	defer m.spare.Put(e)
	return slices.Clone(e.Encode([]byte(text)))
}

// Encode returns the vector of some lines, which lasts until the next call. It
// has length 1, or is all zero if the model knows none of their words.
func (e *Encoder) Encode(lines ...[]byte) []float32 {
	tokens := e.tokenize(lines)
	clear(e.vector)
	for _, token := range tokens {
		e.counts[token]++
	}
	for _, token := range tokens { // in this order, so that sums round alike every time
		if weight := float32(e.counts[token]); weight > 0 {
			e.counts[token] = 0
			if e.model.weights.data != nil {
				weight *= float32(e.model.weights.at(int(token)))
			}
			e.addRow(e.model.row(int(token)), weight)
		}
	}
	var squares float64
	for _, x := range e.vector {
		squares += float64(x) * float64(x)
	}
	if squares == 0 || math.IsNaN(squares) || math.IsInf(squares, 0) {
		clear(e.vector)
		return e.vector
	}
	scale := float32(1 / math.Sqrt(squares))
	if scale > math.MaxFloat32 {
		scale = 0 // too small to have a direction
	}
	for i := range e.vector {
		e.vector[i] *= scale
	}
	return e.vector
}

func (e *Encoder) addRow(row int, weight float32) {
	sum := e.vector
	if e.model.rows.Type != "F16" {
		for i := range sum {
			sum[i] += weight * float32(e.model.rows.at(row*len(sum)+i))
		}
		return
	}
	halves, data := halfTable(), e.model.rows.data[2*row*len(sum):]
	for ; len(sum) >= 4 && len(data) >= 8; sum, data = sum[4:], data[8:] {
		four := binary.LittleEndian.Uint64(data)
		sum[0] += weight * halves[uint16(four)]
		sum[1] += weight * halves[uint16(four>>16)]
		sum[2] += weight * halves[uint16(four>>32)]
		sum[3] += weight * halves[uint16(four>>48)]
	}
	for i := range sum {
		sum[i] += weight * halves[binary.LittleEndian.Uint16(data[2*i:])]
	}
}

// halfTable gives the value of each 16-bit float, and 0 for those that are no number.
var halfTable = sync.OnceValue(func() *[1 << 16]float32 {
	var table [1 << 16]float32
	for bits := range uint32(0x7c00) {
		value := math.Float32frombits(bits<<13 + (127-15)<<23)
		if bits < 0x400 {
			value = float32(bits) / (1 << 24)
		}
		table[bits], table[bits|0x8000] = value, -value
	}
	return &table
})
