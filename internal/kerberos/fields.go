package kerberos

import (
	"encoding/binary"
	"time"
)

// A fieldReader takes the big-endian fields of a keytab or a ticket cache.
// After the end of its bytes it gives zeros, so a parser need check cutShort only once.
type fieldReader struct {
	rest     []byte
	cutShort bool
}

func (r *fieldReader) bytes(n uint32) []byte {
	if uint64(n) > uint64(len(r.rest)) {
		r.rest = nil
		r.cutShort = true
		return nil
	}
	field := r.rest[:n]
	r.rest = r.rest[n:]
	return field
}

// number reads an unsigned number of up to four bytes.
func (r *fieldReader) number(size uint32) uint32 {
	var padded [4]byte
	copy(padded[4-size:], r.bytes(size))
	return binary.BigEndian.Uint32(padded[:])
}

// counted reads a length of lengthSize bytes, and then that many bytes.
func (r *fieldReader) counted(lengthSize uint32) []byte { return r.bytes(r.number(lengthSize)) }

func (r *fieldReader) time() time.Time { return time.Unix(int64(r.number(4)), 0) }

// principal reads a count of names, a realm, and the names. Every count and length has lengthSize bytes.
func (r *fieldReader) principal(lengthSize uint32) Principal {
	count := r.number(lengthSize)
	realm := r.counted(lengthSize)

	var name []byte
	for i := uint32(0); i < count && !r.cutShort; i++ {
		if i > 0 {
			name = append(name, '/')
		}
		name = append(name, r.counted(lengthSize)...)
	}
	return Principal{Name: string(name), Realm: string(realm)}
}
