package wire

import (
	"bufio"
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/iotest"
)

// A stream gives the same messages however it is split, and ends in an error that we know.
func FuzzAdapterFrames(f *testing.F) {
	f.Add("Content-Length: 9\r\nOther: x\r\n\r\n{\"seq\":1}\r\ncontent-length:2\n\n{}")
	f.Add("Content-Length: 9223372036854775807\r\n\r\n{")
	f.Add("a banner\r\n")
	f.Fuzz(func(t *testing.T, stream string) {
		whole, bytewise := bufio.NewReader(
			strings.NewReader(stream),
		), bufio.NewReader(
			iotest.OneByteReader(strings.NewReader(stream)),
		)
		for {
			got, err := readMessage(whole)
			if again, againErr := readMessage(bytewise); fmt.Sprint(got, err) != fmt.Sprint(again, againErr) {
				t.Fatalf("at once %v, %v; byte by byte %v, %v", got, err, again, againErr)
			}
			if errors.Is(err, ErrFraming) || errors.Is(err, ErrClosed) {
				return
			} else if err != nil {
				t.Fatal(err)
			}
		}
	})
}
