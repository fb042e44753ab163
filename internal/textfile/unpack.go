package textfile

import (
	"bufio"
	"bytes"
	"compress/bzip2"
	"compress/gzip"
	"compress/zlib"
	"errors"
	"fmt"
	"io"
	"path"
	"regexp"
)

const compressedBufferSize = 64 << 10

// decompress returns the text of a file. As in Hive, the end of its name says how it is compressed.
func decompress(name string, file io.Reader) (io.Reader, error) {
	extension := path.Ext(name)
	switch extension {
	case ".gz", ".deflate", ".bz2":
	case ".snappy", ".lzo", ".lzo_deflate", ".lz4", ".zst":
		return nil, fmt.Errorf("it is compressed with %s, and only gzip, deflate and bzip2 can be read", extension[1:])
	default:
		return file, nil
	}

	// A task that has no rows can leave a file of no bytes, which no decompressor accepts.
	compressed := bufio.NewReaderSize(file, compressedBufferSize)
	if _, err := compressed.Peek(1); err == io.EOF {
		return compressed, nil
	}
	switch extension {
	case ".gz":
		return gzip.NewReader(compressed)
	case ".deflate":
		return zlib.NewReader(compressed)
	}
	return bzip2.NewReader(compressed), nil
}

// headSize is enough of a file to tell its format.
const headSize = 256

// Each pattern asks for more than the magic word, which could be the start of a value.
var otherFormats = map[string]*regexp.Regexp{
	"Parquet":                    regexp.MustCompile(`^PAR1\x15`),
	"ORC":                        regexp.MustCompile(`(?s)^ORC.{0,40}\x00`),
	"a SequenceFile":             regexp.MustCompile(`(?s)^SEQ[\x04-\x06].org\.apache`),
	"an RCFile":                  regexp.MustCompile(`^RCF\x01[\x00\x01].*hive`),
	"Avro":                       regexp.MustCompile(`(?s)^Obj\x01.*avro\.`),
	"a ZIP archive":              regexp.MustCompile(`^PK\x03\x04`),
	"not text (UTF-16, perhaps)": regexp.MustCompile(`^\x{FFFD}\x{FFFD}(?:[^\x00]\x00|\x00[^\x00])`),
}

// checkHead refuses what is not text, and drops a byte order mark.
func checkHead(text *bufio.Reader) error {
	head, err := peekHead(text)
	if err != nil && err != io.EOF {
		return err
	}
	for format, pattern := range otherFormats {
		if pattern.Match(head) {
			return fmt.Errorf("it is %s, and only UTF-8 text can be read", format)
		}
	}

	const gzipMagic = "\x1f\x8b"
	if bytes.HasPrefix(head, []byte(gzipMagic)) {
		return errors.New("it is compressed with gzip, but its name does not end in .gz")
	}

	const byteOrderMark = "\uFEFF"
	if bytes.HasPrefix(head, []byte(byteOrderMark)) {
		_, _ = text.Discard(len(byteOrderMark)) // they are in the buffer
	}
	return nil
}

// peekHead waits for no more than one line, since a pipe may give no more for a long time.
func peekHead(text *bufio.Reader) (head []byte, err error) {
	for err == nil && len(head) < headSize && indexLineEnd(head) < 0 {
		_, err = text.Peek(len(head) + 1)
		head, _ = text.Peek(min(text.Buffered(), headSize))
	}
	return head, err
}
