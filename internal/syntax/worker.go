package syntax

import (
	"bufio"
	"encoding/binary"
	"errors"
	"io"
	"os"
	"slices"
)

const (
	workerArgument = "codeintel-parser"
	maxFrame       = 256 << 20
)

// Any binary that links this package can be a worker, test binaries included.
func init() {
	if len(os.Args) == 2 && os.Args[1] == workerArgument {
		serve(os.Stdin, os.Stdout)
		os.Exit(0)
	}
}

// serve answers each pair of frames, a language and a text, with one of facts.
func serve(in io.Reader, out io.Writer) {
	requests := bufio.NewReaderSize(in, 64<<10)
	var content []byte
	for {
		language, err := readFrame(requests, nil)
		if err != nil {
			return
		}
		if content, err = readFrame(requests, content); err != nil {
			return
		}
		if writeFrames(out, respond(string(language), content)) != nil {
			return
		}
	}
}

// writeFrames sends each part after its length, in one write.
func writeFrames(w io.Writer, parts ...[]byte) error {
	var message []byte
	for _, part := range parts {
		message = append(binary.LittleEndian.AppendUint32(message, uint32(len(part))), part...)
	}
	_, err := w.Write(message)
	return err
}

func readFrame(r io.Reader, buffer []byte) ([]byte, error) {
	var header [4]byte
	if _, err := io.ReadFull(r, header[:]); err != nil {
		return nil, err
	}
	size := int(binary.LittleEndian.Uint32(header[:]))
	if size > maxFrame {
		return nil, errors.New("frame too large")
	}
	buffer = slices.Grow(buffer[:0], size)[:size]
	_, err := io.ReadFull(r, buffer)
	return buffer, err
}
