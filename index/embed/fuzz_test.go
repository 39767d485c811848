package embed

import (
	"encoding/binary"
	"math"
	"os"
	"testing"

	"codeintel/internal/model"
)

// A model is refused, or gives any text a vector of length 1 or 0.
func FuzzModelFiles(f *testing.F) {
	const tokenizer = `{"added_tokens":[{"id":1,"content":"[X]"}],
		"normalizer":{"type":"BertNormalizer","lowercase":true},
		"pre_tokenizer":{"type":"BertPreTokenizer"},
		"model":{"type":"WordPiece","continuing_subword_prefix":"##",
			"max_input_chars_per_word":9,"vocab":{"a":0,"##b":1}}}`
	f.Add(tokenizer, `{"embeddings":{"dtype":"F16","shape":[2,2],"data_offsets":[0,8]}}`,
		"abcdefgh", "Ab [X] é")
	f.Add(tokenizer, `{"embeddings":{"dtype":"I8","shape":[2,-2],"data_offsets":[0,0]}}`, "", "a")
	f.Add(tokenizer, `{"embeddings":{"dtype":"F32","shape":[2,1],"data_offsets":[0,8]}}`,
		"\x01\x00\x00\x00\x01\x00\x00\x00", "a")
	f.Add(tokenizer, `{"embeddings":{"dtype":"I8","shape":[1,2],"data_offsets":[0,2]},
		"mapping":{"dtype":"I8","shape":[2],"data_offsets":[2,4]},
		"weights":{"dtype":"I8","shape":[2],"data_offsets":[0,2]}}`, "ab\x00\x00", "ab")
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, tokenizer, header, numbers, text string) {
		_ = os.WriteFile(dir+"/tokenizer.json", []byte(tokenizer), 0o600)
		length := binary.LittleEndian.AppendUint64(nil, uint64(len(header)))
		_ = os.WriteFile(dir+"/model.safetensors", append(length, header+numbers...), 0o600)
		m, err := Load(dir, false)
		if model.Is(err, model.Unsupported) {
			return
		} else if err != nil {
			t.Fatal(err)
		}
		var squares float64
		for _, x := range m.Encode(text) {
			squares += float64(x) * float64(x)
		}
		if squares != 0 && !(math.Abs(squares-1) < 1e-3) {
			t.Fatalf("the vector's squares add up to %v", squares)
		}
	})
}
