package jsonlog

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"regexp"

	"github.com/hivebridge/hivebridge/internal/textfile"
	"github.com/hivebridge/hivebridge/transfer"
)

const defaultMaxLine = 16 << 20

var (
	errArray = errors.New("the line is a JSON array, not an object: " +
		"if the file is one big array, split it with `jq -c '.[]'`")
	errPretty = errors.New("the file is pretty-printed JSON, not one object on each line: " +
		"`jq -c .` converts it, or `jq -c '.[]'` an array")

	// prettyStart matches a bracket or brace on a line of its own, and then a key or another brace.
	prettyStart = regexp.MustCompile(
		`^\s*(?:\[\s*\{?|\{)[ \t]*[\r\n]+\s*(?:"|\{[ \t]*[\r\n])|^\s*\[[ \t]*[\r\n]+\s*\{`)
)

// An input cuts a stream, or files one after another, into chunks of whole lines.
// Where it cuts a file depends only on the bytes.
type input struct {
	stream io.Reader // until it is opened
	paths  []string  // still to be opened
	ledger *transfer.Ledger

	reader textfile.Reader
	isOpen bool
	name   string
	lines  int64 // before the next chunk
}

func newInput(stream io.Reader, paths []string, maxLine int) *input {
	if maxLine <= 0 {
		maxLine = defaultMaxLine
	}
	return &input{stream: stream, paths: paths, reader: textfile.Reader{MaxLine: maxLine}}
}

// next returns a chunk whose text is valid until the next call, or io.EOF.
func (in *input) next(ctx context.Context) (chunk, error) {
	for {
		if !in.isOpen {
			if err := in.open(ctx); err != nil {
				return chunk{}, err
			}
		}
		c, err := in.read(ctx)
		switch err {
		case nil:
			return c, nil
		case io.EOF:
			in.close()
		default:
			return chunk{}, in.named(err)
		}
	}
}

func (in *input) named(err error) error {
	return fmt.Errorf("%s: %w", cmp.Or(in.name, "the input"), err)
}

func (in *input) open(ctx context.Context) error {
	in.lines = 0
	if in.stream != nil {
		return in.openStream(ctx)
	}
	if len(in.paths) == 0 {
		return io.EOF
	}

	in.name = in.paths[0]
	in.paths = in.paths[1:]
	in.isOpen = true
	info, err := in.reader.OpenFile(ctx, textfile.Local{}, in.name, nil)
	if err != nil {
		return err
	}
	in.ledger.NoteInput(info)
	return nil
}

func (in *input) openStream(ctx context.Context) error {
	stream := in.stream
	in.stream = nil
	in.isOpen = true
	if named, ok := stream.(interface{ Name() string }); ok {
		in.name = named.Name()
	}
	if file, ok := stream.(fs.File); ok {
		if info, err := file.Stat(); err == nil {
			in.ledger.NoteInput(info)
		}
	}

	if err := in.reader.OpenStream(ctx, in.name, stream); err != nil {
		return in.named(err)
	}
	return nil
}

func (in *input) read(ctx context.Context) (chunk, error) {
	text, err := in.reader.Block(ctx)
	if tooLong, ok := errors.AsType[*textfile.TooLongError](err); ok {
		return chunk{}, in.tooLong(tooLong.Start, in.lines+1)
	}
	if err != nil {
		return chunk{}, err
	}

	const enoughToTell = 256
	if in.lines == 0 && prettyStart.Match(text[:min(len(text), enoughToTell)]) {
		return chunk{}, errPretty
	}
	c := chunk{text: text, file: in.name, before: in.lines}
	if err := in.checkLengths(c); err != nil {
		return chunk{}, err
	}
	in.lines += int64(textfile.CountLines(text))
	return c, nil
}

// checkLengths finds a line past the limit that is still so short that it lies inside a block.
func (in *input) checkLengths(c chunk) error {
	if len(c.text) <= in.reader.MaxLine {
		return nil
	}
	for number, line := range c.lines {
		if len(line) > in.reader.MaxLine {
			return in.tooLong(line, number)
		}
	}
	return nil
}

func (in *input) tooLong(line []byte, number int64) error {
	if bytes.HasPrefix(trim(line), []byte("[")) {
		return fmt.Errorf("line %d: %w", number, errArray)
	}
	return fmt.Errorf("line %d is longer than %d bytes, which the MaxLine option raises", number, in.reader.MaxLine)
}

func (in *input) close() {
	in.reader.Close()
	in.isOpen = false
}
