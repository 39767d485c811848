package embed

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"

	"golang.org/x/sys/unix"

	"codeintel/internal/text"
)

const maxModelBytes = 1 << 30

// tensor is one array of a safetensors file.
type tensor struct {
	Type    string `json:"dtype"`
	Shape   []int  `json:"shape"`
	Offsets [2]int `json:"data_offsets"`
	data    []byte
}

var elementBytes = map[string]int{"F16": 2, "F32": 4, "F64": 8, "I8": 1, "I32": 4, "I64": 8}

func (t *tensor) count() int { return len(t.data) / elementBytes[t.Type] }

func (t *tensor) at(i int) float64 {
	switch little := binary.LittleEndian; t.Type {
	case "F32":
		return float64(math.Float32frombits(little.Uint32(t.data[4*i:])))
	case "I8":
		return float64(int8(t.data[i]))
	case "F16":
		return float64(halfTable()[little.Uint16(t.data[2*i:])])
	case "F64":
		return math.Float64frombits(little.Uint64(t.data[8*i:]))
	case "I32":
		return float64(int32(little.Uint32(t.data[4*i:])))
	default:
		return float64(int64(little.Uint64(t.data[8*i:])))
	}
}

func loadTensors(file string, mapped bool) (map[string]tensor, error) {
	content, err := contentOf(file, mapped)
	if err != nil {
		return nil, err
	}
	if len(content) < 8 || binary.LittleEndian.Uint64(content) > uint64(len(content)-8) {
		return nil, errors.New("model.safetensors is cut off, or is something else")
	}
	headerEnd := 8 + binary.LittleEndian.Uint64(content)
	var tensors map[string]tensor
	if err := json.Unmarshal(content[8:headerEnd], &tensors); err != nil {
		return nil, fmt.Errorf("model.safetensors: %w", err)
	}
	delete(tensors, "__metadata__")
	body := content[headerEnd:]
	for name, t := range tensors {
		size := float64(elementBytes[t.Type]) // as a float it cannot overflow
		if size == 0 {
			return nil, fmt.Errorf("%s holds numbers of type %s", name, t.Type)
		}
		for _, extent := range t.Shape {
			size *= float64(max(extent, 0))
		}
		start, end := t.Offsets[0], t.Offsets[1]
		if start < 0 || start > end || end > len(body) || float64(end-start) != size {
			return nil, fmt.Errorf("%s in model.safetensors is cut off", name)
		}
		t.data = body[start:end]
		tensors[name] = t
	}
	return tensors, nil
}

func contentOf(file string, mapped bool) ([]byte, error) {
	if !mapped {
		return text.ReadBytes(file, maxModelBytes)
	}
	handle, err := os.Open(file)
	if err != nil {
		return nil, err
	}
	defer func() { _ = handle.Close() }()
	info, err := handle.Stat()
	if err != nil {
		return nil, err
	}
	return unix.Mmap(int(handle.Fd()), 0, int(info.Size()), unix.PROT_READ, unix.MAP_SHARED)
}
