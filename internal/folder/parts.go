package folder

import (
	"bufio"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// PartName matches the files that Parts writes.
var PartName = regexp.MustCompile(`^part-\d{5,}\.txt(\.gz)?$`)

// Part is one finished file.
type Part struct {
	Name  string `json:"name"`
	Rows  int64  `json:"rows"`
	Bytes int64  `json:"bytes"`
}

// Parts writes lines into a few large files.
type Parts struct {
	Dir   string
	Gzip  bool
	Limit int64 // bytes of text after which the next file starts; the default is 256 MiB
	// Done lists the files once Close has returned.
	Done []Part

	file       *os.File
	buffer     *bufio.Writer
	zip        *gzip.Writer
	out        io.Writer
	rows, size int64
}

const (
	byteOrderMark = "\uFEFF"
	writebackStep = 8 << 20
)

// Write takes whole lines, and their number.
func (p *Parts) Write(lines []byte, rows int64) error {
	if len(lines) == 0 {
		return nil
	}
	if p.file == nil {
		if err := p.open(); err != nil {
			return err
		}
		if strings.HasPrefix(string(lines[:min(3, len(lines))]), byteOrderMark) { // readers drop the first one
			lines = append([]byte(byteOrderMark), lines...)
		}
	}
	if _, err := p.out.Write(lines); err != nil {
		return err
	}
	if p.size%writebackStep+int64(len(lines)) >= writebackStep {
		startWriteback(p.file)
	}
	p.rows, p.size = p.rows+rows, p.size+int64(len(lines))
	if p.Limit > 0 && p.size >= p.Limit || p.Limit <= 0 && p.size >= 256<<20 {
		return p.Close()
	}
	return nil
}

func (p *Parts) open() (err error) {
	name := fmt.Sprintf("part-%05d.txt", len(p.Done))
	if p.Gzip {
		name += ".gz"
	}
	if p.file, err = os.Create(filepath.Join(p.Dir, name)); err != nil {
		return err
	}
	p.buffer = bufio.NewWriterSize(p.file, 64<<10)
	if p.out, p.rows, p.size = p.buffer, 0, 0; p.Gzip {
		p.zip = gzip.NewWriter(p.buffer)
		p.out = p.zip
	}
	return nil
}

// Close finishes and syncs the open file, if there is one.
func (p *Parts) Close() (err error) {
	if p.file == nil {
		return nil
	}
	if p.Gzip {
		err = p.zip.Close()
	}
	err = errors.Join(err, p.buffer.Flush(), p.file.Sync())
	size, seekErr := p.file.Seek(0, io.SeekCurrent)
	p.Done = append(p.Done, Part{filepath.Base(p.file.Name()), p.rows, size})
	err, p.file = errors.Join(err, seekErr, p.file.Close()), nil
	return err
}

// Abandon closes the open file without finishing it.
func (p *Parts) Abandon() {
	if p.file != nil {
		_ = p.file.Close()
		p.file = nil
	}
}
