package embed

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"codeintel/internal/model"
)

// CODEINTEL_TEST_MODEL2VEC names a Python that has the model2vec package, and
// CODEINTEL_TEST_MODEL, optionally, the folder of one more model to compare.
func TestVectorsEqualThoseOfTheModel2vecPackage(t *testing.T) {
	python := os.Getenv("CODEINTEL_TEST_MODEL2VEC")
	if python == "" && os.Getenv("CI") != "true" {
		t.Skip("CODEINTEL_TEST_MODEL2VEC is not set")
	}
	source, _ := os.ReadFile("scan.go")
	texts := append(strings.Split(string(source), "\n\n"),
		"", " \t\r\n", "if err != nil { snake_case, e_c, the_cat }", "Crème BRÛLÉE İstanbul ΟΔΟΣ",
		"检索代码 と 한글 검색",
		"a\u200bb\x01c\u00a0d\u2028e “quoted” — 5€", "[PAD] and [UNK]", strings.Repeat("x", 150)+" word",
		strings.Repeat("a ; b ", 200)+"tokens past the limit", "жук and 🚀 known")
	var folders []string
	for _, name := range []string{"plain", "half", "byte", "shared", "added", "cased"} {
		folders = append(folders, filepath.Join(t.TempDir(), name))
	}
	if extra := os.Getenv("CODEINTEL_TEST_MODEL"); extra != "" {
		folders = append(folders, extra)
	}
	input, _ := json.Marshal(texts)
	command := exec.Command(python, append([]string{"testdata/reference.py"}, folders...)...)
	command.Stdin, command.Stderr = bytes.NewReader(input), os.Stderr
	output, err := command.Output()
	var want [][][]float64
	if err != nil || json.Unmarshal(output, &want) != nil {
		t.Fatalf("the reference failed: %v", err)
	}
	for i, folder := range folders {
		m, err := Load(folder, i%2 == 0)
		if err != nil {
			t.Fatal(err)
		}
		encoder := m.Encoder()
		for j, text := range texts {
			for k, x := range encoder.Encode([]byte(text)) {
				if !(math.Abs(float64(x)-want[i][j][k]) < 1e-3) {
					t.Errorf("%s, %.60q: dimension %d is %v, not %v", filepath.Base(folder), text, k, x, want[i][j][k])
					break
				}
			}
		}
	}
}

func TestUnusableModelsAreRefusedByName(t *testing.T) {
	const tokenizer = `{"normalizer":{"type":"BertNormalizer"},"pre_tokenizer":{"type":"BertPreTokenizer"},
		"model":{"type":"WordPiece","vocab":{"a":0,"b":1}}}`
	weights := func(shape string, size int) string {
		header := `{"embeddings":{"dtype":"I8","shape":` + shape + `,"data_offsets":[0,4]}}`
		return string(binary.LittleEndian.AppendUint64(nil, uint64(len(header)))) + header + strings.Repeat("x", size)
	}
	for _, c := range [][3]string{
		{tokenizer, "<html>Forbidden</html>", "is something else"},
		{tokenizer, weights("[2,2]", 3), "cut off"},
		{tokenizer, weights("[1,4]", 4), "token 1 has no embedding"},
		{tokenizer, weights("[4]", 4), "no table"},
		{`{"model":{"type":"Unigram","vocab":[["a",0]]}}`, weights("[2,2]", 4), "Unigram"},
	} {
		dir := t.TempDir()
		_ = os.WriteFile(dir+"/tokenizer.json", []byte(c[0]), 0o600)
		_ = os.WriteFile(dir+"/model.safetensors", []byte(c[1]), 0o600)
		if _, err := Load(dir, false); !model.Is(err, model.Unsupported) || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("got %v, want %q", err, c[2])
		}
	}
}
