package textfile

import (
	"errors"
	"io"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"testing/iotest"
)

func readLines(t *testing.T, r *Reader) (lines []string, err error) {
	for {
		block, err := r.Block(t.Context())
		if err == io.EOF {
			return lines, nil
		}
		if err != nil {
			return lines, err
		}
		for len(block) > 0 {
			var line []byte
			line, block = CutLine(block)
			lines = append(lines, string(line))
		}
	}
}

var lineEnd = regexp.MustCompile("\r\n|\r|\n")

// checkLines reads a text in pieces of several sizes, and compares with a plain split.
func checkLines(t *testing.T, text string) {
	text = "x" + text // so that it is no other format
	want := lineEnd.Split(text, -1)
	if want[len(want)-1] == "" {
		want = want[:len(want)-1]
	}
	streams := []io.Reader{strings.NewReader(text), iotest.HalfReader(strings.NewReader(text))}
	if len(text) < 1000 {
		streams = append(streams, iotest.OneByteReader(strings.NewReader(text)))
	}
	for _, stream := range streams {
		r := &Reader{MaxLine: len(text)}
		if err := r.OpenStream(t.Context(), "", stream); err != nil {
			t.Fatal(err)
		}
		if got, err := readLines(t, r); err != nil || !slices.Equal(got, want) {
			t.Fatalf("%.200q gave %d lines, not %d: %v", text, len(got), len(want), err)
		}
	}
}

func TestLinesDoNotDependOnHowTheBytesArrive(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"\n", "\r", "\r\n", "a", "bc"}
	for round := range 60 {
		var text strings.Builder
		for range 20 {
			text.WriteString(pieces[random.IntN(len(pieces))])
			if round%20 == 0 && random.IntN(5) == 0 {
				text.WriteString(strings.Repeat("x", BlockSize-random.IntN(3)))
			}
		}
		checkLines(t, text.String())
	}
}

func FuzzLines(f *testing.F) {
	f.Add("a\r\n\rb\n\nc")
	f.Fuzz(checkLines)
}

type endless struct{ given int }

func (e *endless) Read(p []byte) (int, error) {
	clear(p)
	e.given += len(p)
	return len(p), nil
}

func TestALinePastTheLimitIsRefusedBeforeItIsHeld(t *testing.T) {
	stream := &endless{}
	r := &Reader{MaxLine: 1 << 20}
	if err := r.OpenStream(t.Context(), "", stream); err != nil {
		t.Fatal(err)
	}
	_, err := readLines(t, r)
	if _, ok := errors.AsType[*TooLongError](err); !ok || stream.given > r.MaxLine+BlockSize {
		t.Errorf("%v, after %d bytes", err, stream.given)
	}
}

func TestACompressedFileOfNoBytesHasNoLines(t *testing.T) {
	for _, name := range []string{"a.gz", "a.deflate", "a.bz2"} {
		r := &Reader{}
		if _, err := r.OpenFile(t.Context(), fstest.MapFS{name: {}}, name, nil); err != nil {
			t.Fatal(err)
		}
		if lines, err := readLines(t, r); err != nil || lines != nil {
			t.Errorf("%s gave %q, %v", name, lines, err)
		}
		r.Close()
	}
}
