package kerberos

import (
	"bytes"
	"crypto/hmac"
	"encoding/binary"
	"errors"
	"slices"

	"github.com/jcmturner/gokrb5/v8/crypto/etype"
	"github.com/jcmturner/gokrb5/v8/iana/keyusage"
	"github.com/jcmturner/gokrb5/v8/messages"
	"github.com/jcmturner/gokrb5/v8/types"
)

// The flags of a wrap token.
const (
	fromServer  = 1 << 0
	isEncrypted = 1 << 1
	byServerKey = 1 << 2
)

const (
	wrapTokenID    = 0x0504
	wrapFiller     = 0xff
	wrapHeaderSize = 16
)

var errBadToken = errors.New("a message from the server fails its Kerberos check: it was altered, lost or repeated")

// A wrapHeader starts a wrap token, as section 4.2.6.2 of RFC 4121 lays it out.
type wrapHeader struct {
	flags    byte
	extra    uint16 // the size of the checksum or, in an encrypted token, of the padding
	rotation uint16 // how many bytes were moved from the end of the body to its start
	sequence uint64
}

func (h wrapHeader) encode() []byte {
	encoded := binary.BigEndian.AppendUint16(nil, wrapTokenID)
	encoded = append(encoded, h.flags, wrapFiller)
	encoded = binary.BigEndian.AppendUint16(encoded, h.extra)
	encoded = binary.BigEndian.AppendUint16(encoded, h.rotation)
	return binary.BigEndian.AppendUint64(encoded, h.sequence)
}

// parseWrapToken returns a token's header and body, as they were before any rotation.
func parseWrapToken(token []byte) (header wrapHeader, body []byte, err error) {
	if len(token) <= wrapHeaderSize || binary.BigEndian.Uint16(token) != wrapTokenID || token[3] != wrapFiller {
		return header, nil, errBadToken
	}
	header = wrapHeader{
		flags:    token[2],
		extra:    binary.BigEndian.Uint16(token[4:]),
		sequence: binary.BigEndian.Uint64(token[8:]),
	}

	body = token[wrapHeaderSize:]
	if rotation := int(binary.BigEndian.Uint16(token[6:])) % len(body); rotation > 0 {
		body = slices.Concat(body[rotation:], body[:rotation])
	}
	return header, body, nil
}

// A direction is the state of the messages that go one way.
type direction struct {
	flags    byte
	usage    uint32 // makes the key differ from that of the other direction
	sequence uint64 // of the next message
}

// A wrapper signs or encrypts the messages of one connection.
type wrapper struct {
	key    types.EncryptionKey
	cipher etype.EType
	out    direction
	in     direction
}

// newWrapper takes the server's key if its reply has one, and otherwise the client's.
func newWrapper(proof types.Authenticator, reply messages.EncAPRepPart) (*wrapper, error) {
	serverSequence := uint32(reply.SequenceNumber) // some servers write it as a signed number
	w := &wrapper{
		key: proof.SubKey,
		out: direction{usage: keyusage.GSSAPI_INITIATOR_SEAL, sequence: uint64(proof.SeqNumber)},
		in:  direction{flags: fromServer, usage: keyusage.GSSAPI_ACCEPTOR_SEAL, sequence: uint64(serverSequence)},
	}
	if len(reply.Subkey.KeyValue) > 0 {
		w.key = reply.Subkey
		w.out.flags |= byServerKey
		w.in.flags |= byServerKey
	}

	var err error
	w.cipher, err = cipherOf(w.key)
	return w, err
}

func (w *wrapper) wrap(message []byte, encrypt bool) ([]byte, error) {
	header := wrapHeader{flags: w.out.flags, sequence: w.out.sequence}
	w.out.sequence++

	if encrypt {
		header.flags |= isEncrypted
		_, body, err := w.cipher.EncryptMessage(w.key.KeyValue, slices.Concat(message, header.encode()), w.out.usage)
		return slices.Concat(header.encode(), body), err
	}

	checksum, err := w.checksum(message, header, w.out.usage)
	header.extra = uint16(len(checksum))
	return slices.Concat(header.encode(), message, checksum), err
}

func (w *wrapper) unwrap(token []byte) (message []byte, wasEncrypted bool, err error) {
	header, body, err := parseWrapToken(token)
	if err != nil {
		return nil, false, err
	}
	if header.flags&^isEncrypted != w.in.flags || header.sequence != w.in.sequence {
		return nil, false, errBadToken
	}

	wasEncrypted = header.flags&isEncrypted != 0
	if wasEncrypted {
		message, err = w.decryptBody(header, body)
	} else {
		message, err = w.checkBody(header, body)
	}
	if err != nil {
		return nil, false, err
	}
	w.in.sequence++
	return message, wasEncrypted, nil
}

// decryptBody reads a message, padding and a copy of the header, which were encrypted together.
func (w *wrapper) decryptBody(header wrapHeader, body []byte) ([]byte, error) {
	plain, err := decrypt(w.key, w.in.usage, body)
	if err != nil {
		return nil, errBadToken
	}
	padded, sameHeader := bytes.CutSuffix(plain, header.encode())
	if !sameHeader || len(padded) < int(header.extra) {
		return nil, errBadToken
	}
	return padded[:len(padded)-int(header.extra)], nil
}

// checkBody reads a message and its checksum.
func (w *wrapper) checkBody(header wrapHeader, body []byte) ([]byte, error) {
	size := checksumSize(w.cipher)
	if int(header.extra) != size || len(body) < size {
		return nil, errBadToken
	}
	message := body[:len(body)-size]

	checksum, err := w.checksum(message, header, w.in.usage)
	if err != nil || !hmac.Equal(checksum, body[len(message):]) {
		return nil, errBadToken
	}
	return message, nil
}

func (w *wrapper) checksum(message []byte, header wrapHeader, usage uint32) ([]byte, error) {
	header.extra = 0
	return w.cipher.GetChecksumHash(w.key.KeyValue, slices.Concat(message, header.encode()), usage)
}
