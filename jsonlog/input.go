package jsonlog

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"regexp"

	"github.com/hivebridge/hivebridge/internal/textfile"
)

const chunkSize = 256 << 10

var (
	errArray  = errors.New("the line is a JSON array, not an object: if the file is one big array, split it with `jq -c '.[]'`")
	errPretty = errors.New("the file is pretty-printed JSON, not one object on each line: `jq -c .` converts it, or `jq -c '.[]'` an array")

	prettyStart = regexp.MustCompile(`^\s*(?:\[\s*\{?|\{)[ \t]*[\r\n]+\s*(?:"|\{[ \t]*[\r\n])|^\s*\[[ \t]*[\r\n]+\s*\{`)
)

// An input cuts a reader, or files one after another, into chunks of whole lines.
// Where it cuts depends only on the bytes.
type input struct {
	reader  io.Reader
	paths   []string
	maxLine int

	name    string
	file    *os.File
	opened  fs.FileInfo
	scanner *bufio.Scanner
	buffer  []byte
	lines   int64 // before the next chunk
}

// A chunk's text is valid until the next one is read.
type chunk struct {
	text   []byte
	file   string
	before int64 // lines
}

func newInput(reader io.Reader, paths []string, maxLine int) *input {
	return &input{reader: reader, paths: paths, maxLine: cmp.Or(max(0, maxLine), 16<<20), buffer: make([]byte, 2*chunkSize)}
}

func (in *input) next() (chunk, error) {
	for in.scanner == nil || !in.scanner.Scan() || in.scanner.Err() != nil {
		if err := in.finish(); err != nil {
			return chunk{}, fmt.Errorf("%s: %w", cmp.Or(in.name, "the input"), err)
		}
		if err := in.open(); err != nil {
			return chunk{}, err
		}
	}
	c := chunk{in.scanner.Bytes(), in.name, in.lines}
	if in.lines == 0 && prettyStart.Match(c.text[:min(len(c.text), 256)]) {
		return chunk{}, fmt.Errorf("%s: %w", cmp.Or(in.name, "the input"), errPretty)
	}
	in.lines += countLines(c.text)
	return c, nil
}

func countLines(text []byte) int64 {
	n := bytes.Count(text, []byte("\n"))
	if returns := bytes.Count(text, []byte("\r")); returns > 0 {
		n += returns - bytes.Count(text, []byte("\r\n"))
	}
	return int64(n)
}

func (in *input) open() (err error) {
	reader := in.reader
	switch in.reader, in.lines = nil, 0; {
	case reader != nil:
		if named, ok := reader.(interface{ Name() string }); ok {
			in.name = named.Name()
		}
	case len(in.paths) == 0:
		return io.EOF
	default:
		in.name, in.paths = in.paths[0], in.paths[1:]
		if in.file, err = os.Open(in.name); err != nil {
			return err
		}
		if in.opened, err = in.file.Stat(); err != nil {
			return err
		}
		reader = in.file
	}
	if reader, err = textfile.Unpack(in.name, reader); err != nil {
		return fmt.Errorf("%s: %w", cmp.Or(in.name, "the input"), err)
	}
	in.scanner = bufio.NewScanner(reader)
	in.scanner.Buffer(in.buffer, max(in.maxLine, in.maxLine+2*chunkSize)) // the sum may overflow
	in.scanner.Split(in.split)
	return nil
}

// split cuts at the first line end after chunkSize.
func (in *input) split(data []byte, atEOF bool) (int, []byte, error) {
	end := len(data)
	if len(data) > chunkSize {
		advance, rest, _ := textfile.ScanLines(data[chunkSize:], atEOF)
		if advance == 0 {
			rest = bytes.TrimSuffix(data[chunkSize:], []byte("\r"))
		}
		if start := bytes.LastIndexAny(data[:chunkSize], "\r\n") + 1; chunkSize-start+len(rest) > in.maxLine {
			return 0, nil, in.tooLong(data[start:], in.lines+countLines(data[:start])+1)
		} else if advance == 0 {
			return 0, nil, nil
		}
		end = chunkSize + advance
	} else if !atEOF || end == 0 {
		return 0, nil, nil
	}
	if in.maxLine < chunkSize { // only then can a line that is too long lie wholly inside a chunk
		for number, line := range (chunk{text: data[:end], before: in.lines}).lines {
			if len(line) > in.maxLine {
				return 0, nil, in.tooLong(line, number)
			}
		}
	}
	return end, data[:end], nil
}

func (in *input) tooLong(line []byte, number int64) error {
	if bytes.HasPrefix(trim(line), []byte("[")) {
		return fmt.Errorf("line %d: %w", number, errArray)
	}
	return fmt.Errorf("line %d is longer than %d bytes, which the MaxLine option (--max-line) raises", number, in.maxLine)
}

// finish checks that the file was read to its end, and did not change meanwhile.
func (in *input) finish() error {
	defer in.close()
	if in.scanner == nil {
		return nil
	}
	if err := in.scanner.Err(); err != nil || in.file == nil || !in.opened.Mode().IsRegular() {
		return err
	}
	now, err := os.Stat(in.name)
	if err != nil || !os.SameFile(now, in.opened) || now.Size() != in.opened.Size() || !now.ModTime().Equal(in.opened.ModTime()) {
		return errors.New("the file changed while it was read")
	}
	return nil
}

func (in *input) close() {
	if in.file != nil {
		_ = in.file.Close() // it was only read
	}
	in.file, in.scanner = nil, nil
}

// nextLine takes the next line that is not blank off the chunk, trimmed. Its number is then c.before.
func (c *chunk) nextLine() (line []byte) {
	for len(line) == 0 && len(c.text) > 0 {
		var advance int
		advance, line, _ = textfile.ScanLines(c.text, true)
		c.text, c.before, line = c.text[advance:], c.before+1, trim(line)
	}
	return line
}

func (c chunk) lines(yield func(number int64, line []byte) bool) {
	for line := c.nextLine(); len(line) > 0 && yield(c.before, line); {
		line = c.nextLine()
	}
}
