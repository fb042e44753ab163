package hs2

import (
	"bytes"
	"encoding/binary"
	"math/rand/v2"
	"testing"
)

func encodeSASL(status byte, payload []byte) []byte {
	return append(binary.BigEndian.AppendUint32([]byte{status}, uint32(len(payload))), payload...)
}

func TestASASLMessageIsReadWholeOrNotAtAll(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		status := byte(saslContinue + random.IntN(4))
		payload := bytes.Repeat([]byte{byte(random.Uint32())}, random.IntN(2000))
		message := encodeSASL(status, payload)

		gotStatus, got, err := readSASLMessage(bytes.NewReader(message))
		if err != nil || gotStatus != status || !bytes.Equal(got, payload) {
			t.Fatalf("%x gave %d, %x, %v", message, gotStatus, got, err)
		}
		part := message[:random.IntN(len(message))]
		if _, _, err := readSASLMessage(bytes.NewReader(part)); err == nil {
			t.Fatalf("took %x", part)
		}
	}
}

func FuzzSASLMessage(f *testing.F) {
	f.Add(encodeSASL(saslBad, []byte("Error validating the login")))
	f.Fuzz(func(t *testing.T, data []byte) {
		status, payload, err := readSASLMessage(bytes.NewReader(data))
		if err == nil && !bytes.HasPrefix(data, encodeSASL(status, payload)) {
			t.Fatalf("gave %d, %x", status, payload)
		}
	})
}
