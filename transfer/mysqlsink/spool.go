package mysqlsink

import (
	"cmp"
	"crypto/rand"
	"encoding/binary"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/hivebridge/hivebridge/transfer"
)

// A spool keeps fitted rows in a file, in blocks that each make one statement.
type spool struct {
	file *os.File
	plan *plan
	size int64

	block       []byte // its length, and then rows
	rows, bytes int    // in block
	lastFile    string // of the last row's origin, which is written only when it changes
}

// A record is a row from the spool.
type record struct {
	ordinal int64
	origin  transfer.Origin
	row     transfer.Row
}

const blockHeader = 8

func newSpool(dir string, p *plan) (*spool, error) {
	name, flags := filepath.Join(cmp.Or(dir, os.TempDir()), "hivebridge-"+rand.Text()), os.O_RDWR|os.O_CREATE|os.O_EXCL
	if runtime.GOOS == "windows" {
		const deleteOnClose = 0x04000000
		flags |= deleteOnClose
	}
	file, err := os.OpenFile(name, flags, 0o600)
	if err != nil {
		return nil, fmt.Errorf("making the spool: %w", err)
	}
	_ = os.Remove(name) // now it vanishes with the process; Windows has the flag instead
	return &spool{file: file, plan: p, block: make([]byte, blockHeader)}, nil
}

func (s *spool) add(origin transfer.Origin, row transfer.Row) error {
	bytes := rowBytes(row)
	if s.rows == s.plan.maxRows || s.bytes+bytes > s.plan.maxBytes {
		if err := s.flush(); err != nil {
			return err
		}
	}
	file := transfer.Null()
	if origin.File != s.lastFile {
		file, s.lastFile = transfer.String(origin.File), origin.File
	}
	s.block = appendValue(appendValue(s.block, file), transfer.Int(origin.Line))
	for _, v := range row {
		s.block = appendValue(s.block, v)
	}
	s.rows, s.bytes = s.rows+1, s.bytes+bytes
	return nil
}

func (s *spool) flush() error {
	if s.rows == 0 {
		return nil
	}
	binary.LittleEndian.PutUint64(s.block, uint64(len(s.block)-blockHeader))
	if _, err := s.file.Write(s.block); err != nil {
		return fmt.Errorf("writing the spool, whose folder is the SpoolDir option (--spool-dir): %w", err)
	}
	s.size += int64(len(s.block))
	s.block, s.rows, s.bytes = s.block[:blockHeader], 0, 0
	return nil
}

// replay calls fn with each block, from the first. Fn must not keep the records.
func (s *spool) replay(fn func([]record) error) error {
	var (
		records []record
		values  []transfer.Value
		last    record
		data    []byte
		header  [blockHeader]byte
	)
	width := len(s.plan.columns)
	for at := int64(0); at < s.size; at += blockHeader + int64(len(data)) {
		_, err := s.file.ReadAt(header[:], at)
		if err == nil {
			length := int(binary.LittleEndian.Uint64(header[:]))
			data = slices.Grow(data[:0], length)[:length]
			_, err = s.file.ReadAt(data, at+blockHeader)
		}
		if err != nil {
			return fmt.Errorf("reading the spool: %w", err)
		}
		records, values = records[:0], values[:0]
		for d := (decoder{data, string(data), 0}); d.at < len(data); {
			if file := d.value(); !file.IsNull() {
				last.origin.File = file.Text()
			}
			last.origin.Line, _ = d.value().Int64()
			for range width {
				values = append(values, d.value())
			}
			last.ordinal, last.row = last.ordinal+1, values[len(values)-width:]
			records = append(records, last)
		}
		if err := fn(records); err != nil {
			return err
		}
	}
	return nil
}

func appendValue(b []byte, v transfer.Value) []byte {
	b = append(b, byte(v.Kind()))
	switch v.Kind() {
	case transfer.KindNull:
		return b
	case transfer.KindInt:
		n, _ := v.Int64()
		return binary.AppendVarint(b, n)
	case transfer.KindFloat:
		f, _ := v.Float64()
		return binary.AppendVarint(b, int64(math.Float64bits(f)))
	default:
		return v.Append(binary.AppendVarint(b, int64(len(v.Text()))))
	}
}

type decoder struct {
	data []byte
	text string // the same bytes, for strings to share
	at   int
}

func (d *decoder) value() transfer.Value {
	kind := transfer.Kind(d.data[d.at])
	if d.at++; kind == transfer.KindNull {
		return transfer.Null()
	}
	n, size := binary.Varint(d.data[d.at:])
	switch d.at += size; kind {
	case transfer.KindInt:
		return transfer.Int(n)
	case transfer.KindFloat:
		return transfer.Float(math.Float64frombits(uint64(n)))
	default:
		d.at += int(n)
		return transfer.String(d.text[d.at-int(n) : d.at])
	}
}
