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

	"github.com/hivebridge/hivebridge/transfer"
)

// A spool keeps fitted rows in a file, in blocks that each fit in one packet.
type spool struct {
	file *os.File
	plan *plan
	size int64

	block       []byte // its length, and then rows
	rows, bytes int    // in block
	lastFile    string // of the last row's origin, which is written only when it changes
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
	// Ending between statements keeps them to one size, which is prepared once.
	goodEnd := s.rows%s.plan.statementRows == 0 && s.bytes > s.plan.maxBytes/2
	if goodEnd || s.rows == s.plan.maxRows || s.bytes+bytes > s.plan.maxBytes {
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
