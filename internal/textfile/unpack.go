// Package textfile reads files of lines as Hadoop does.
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
	"strings"
)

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

// Unpack returns the text of a file. As in Hive, the end of its name says how it is compressed.
func Unpack(name string, file io.Reader) (_ io.Reader, err error) {
	switch extension := path.Ext(name); extension {
	case ".gz":
		file, err = gzip.NewReader(file)
	case ".deflate":
		file, err = zlib.NewReader(file)
	case ".bz2":
		file = bzip2.NewReader(file)
	case ".snappy", ".lzo", ".lzo_deflate", ".lz4", ".zst":
		return nil, fmt.Errorf("it is compressed with %s, and only gzip, deflate and bzip2 can be read", extension[1:])
	}
	if err == io.EOF {
		return strings.NewReader(""), nil
	} else if err != nil {
		return nil, err
	}
	text := bufio.NewReader(file)
	head, err := text.Peek(256)
	if err != nil && err != io.EOF {
		return nil, err
	}
	for format, pattern := range otherFormats {
		if pattern.Match(head) {
			return nil, fmt.Errorf("it is %s, and only UTF-8 text can be read", format)
		}
	}
	if bytes.HasPrefix(head, []byte("\x1f\x8b")) {
		return nil, errors.New("it is compressed with gzip, but its name does not end in .gz")
	}
	if bytes.HasPrefix(head, []byte("\uFEFF")) {
		_, _ = text.Discard(3)
	}
	return text, nil
}
