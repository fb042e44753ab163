package rpcsasl

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"slices"
	"testing"

	"google.golang.org/protobuf/encoding/protowire"
)

func (m message) equals(other message) bool {
	sameMethods := slices.EqualFunc(m.methods, other.methods, bytes.Equal)
	return m.state == other.state && bytes.Equal(m.token, other.token) && sameMethods
}

func TestAMessageIsReadWholeOrNotAtAll(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	someBytes := func() []byte { return bytes.Repeat([]byte{byte(random.Uint32())}, random.IntN(300)) }

	for range 500 {
		want := message{state: uint64(stateInitiate + random.IntN(4)), token: someBytes()}
		for range random.IntN(3) {
			want.methods = append(want.methods, someBytes())
		}
		packet := want.encode()

		got, err := readMessage(bytes.NewReader(packet))
		if err != nil || !got.equals(want) {
			t.Fatalf("%+v gave %+v, %v", want, got, err)
		}
		_, err = readMessage(bytes.NewReader(packet[:random.IntN(len(packet))]))
		if err == nil || errors.Is(err, io.EOF) {
			t.Fatalf("a part of %+v gave %v", want, err)
		}
	}
}

func TestARefusalHasTheServersReason(t *testing.T) {
	header := appendBytes(appendNumber(nil, responseStatus, 2), responseError, []byte("GSS initiate failed"))
	if _, err := parseMessage(protowire.AppendBytes(nil, header)); err != refusal("GSS initiate failed") {
		t.Error(err)
	}
}

func FuzzMessage(f *testing.F) {
	const lengthSize = 4
	f.Add(message{state: stateChallenge, token: []byte("t"), methods: [][]byte{{10, 1, 'K'}}}.encode()[lengthSize:])

	f.Fuzz(func(t *testing.T, packet []byte) {
		first, err := parseMessage(packet)
		if err != nil || first.state == stateNegotiate {
			return
		}
		if second, err := parseMessage(first.encode()[lengthSize:]); err != nil || !second.equals(first) {
			t.Fatalf("%+v became %+v, %v", first, second, err)
		}
	})
}
