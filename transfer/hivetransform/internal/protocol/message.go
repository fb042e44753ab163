package protocol

import (
	"bytes"
	"encoding/binary"
	"encoding/gob"
	"errors"
	"hash/crc32"
)

// A message travels in gob, which keeps the bytes of a string that is not UTF-8, and ends with a CRC-32.
// Gob trusts its input: one damaged byte can change a count, or ask for a map that fills all memory.
type message interface {
	Note | specFile
}

var errDamaged = errors.New("a message between the run and a task is damaged: its checksum does not match")

func encode[M message](m M) ([]byte, error) {
	var body bytes.Buffer
	if err := gob.NewEncoder(&body).Encode(m); err != nil {
		return nil, err
	}
	checksum := crc32.ChecksumIEEE(body.Bytes())
	return binary.BigEndian.AppendUint32(body.Bytes(), checksum), nil
}

func decode[M message](data []byte) (M, error) {
	var m M
	end := len(data) - crc32.Size
	if end <= 0 {
		return m, errDamaged
	}

	body, checksum := data[:end], binary.BigEndian.Uint32(data[end:])
	if crc32.ChecksumIEEE(body) != checksum {
		return m, errDamaged
	}
	err := gob.NewDecoder(bytes.NewReader(body)).Decode(&m)
	return m, err
}
