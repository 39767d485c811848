package search

import (
	"math"
	"runtime"
	"strings"

	"codeintel/index/embed"
)

// Model turns text into vectors.
type Model = embed.Model

// Vectors holds, for each chunk, a scale (a float32) and then one signed byte
// for each dimension. Scaled, each vector has length 1.
type Vectors []byte

// Embed computes the vectors of a document's chunks from the content that it was built from.
func Embed(encoder *embed.Encoder, content []byte, document Document) Vectors {
	lines := Lines(content)
	vectors := make(Vectors, 0, document.Chunks()*(4+len(encoder.Encode())))
	for i := range document.Chunks() {
		chunk := document.Chunk(i)
		// The definition's name counts twice more, in words that the model knows.
		name := []byte(strings.Repeat(strings.Join(split(chunk.Name), " ")+" ", 2))
		vector := encoder.Encode(append([][]byte{name}, lines[chunk.Line-1:chunk.EndLine]...)...)
		var largest, squares float32
		for _, x := range vector {
			largest, squares = max(largest, x, -x), squares+x*x
		}
		var scale, step float32
		if largest > 0 {
			scale, step = largest/127/float32(math.Sqrt(float64(squares))), 127/largest
		}
		vectors = little.AppendUint32(vectors, math.Float32bits(scale))
		for _, x := range vector {
			vectors = append(vectors, byte(int32(x*step+128.5)-128))
		}
	}
	return vectors
}

// meaning is how near each chunk is to a query.
type meaning struct {
	starts       []int // by file, into cosines
	cosines      []float32
	floor, scale float32
}

// of is 1 for the nearest chunk, and 0 for one no nearer than the average.
func (m *meaning) of(file, chunk int) float32 {
	return max(0, (m.cosines[m.starts[file]+chunk]-m.floor)*m.scale)
}

// compare returns nil if there is no model, or if it knows no word of the text.
func compare(files []*File, model *Model, text string) *meaning {
	if model == nil {
		return nil
	}
	asked := make([]int16, model.Dimensions())
	for i, x := range model.Encode(text) {
		asked[i] = int16(x * (1 << 14))
	}
	m := &meaning{starts: make([]int, len(files)+1)}
	for i, f := range files {
		m.starts[i+1] = m.starts[i] + f.Document.Chunks()
	}
	m.cosines = make([]float32, m.starts[len(files)])
	count := runtime.GOMAXPROCS(0)
	inParallel(count, func(worker int) {
		for i := worker; i < len(files); i += count {
			files[i].Vectors.against(asked, m.cosines[m.starts[i]:m.starts[i+1]])
		}
	})
	var sum float64
	var top float32
	for _, cosine := range m.cosines {
		sum, top = sum+float64(cosine), max(top, cosine)
	}
	m.floor = float32(sum / float64(len(m.cosines)+1))
	if top <= max(m.floor, 0) {
		return nil
	}
	m.scale = 1 / (top - m.floor)
	return m
}

func (v Vectors) against(asked []int16, out []float32) {
	size := 4 + len(asked)
	if len(v) != size*len(out) {
		return
	}
	for i := range out {
		row := v[i*size : (i+1)*size]
		out[i] = float32(dot(row[4:], asked)) * math.Float32frombits(little.Uint32(row))
	}
}
