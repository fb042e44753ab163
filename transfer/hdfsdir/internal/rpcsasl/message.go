package rpcsasl

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"google.golang.org/protobuf/encoding/protowire"
)

// The states of a message, from Hadoop's RpcSaslProto.
const (
	stateSuccess = iota
	stateNegotiate
	stateInitiate
	stateChallenge
	stateResponse
	stateWrap
)

// The numbers of the fields that we use, from Hadoop's RpcHeader.proto.
const (
	requestKind     = 1
	requestPart     = 2
	requestCallID   = 3
	requestClientID = 4

	responseStatus = 2
	responseError  = 5

	saslState   = 2
	saslToken   = 3
	saslMethods = 4

	methodName    = 1
	methodService = 3
	methodHost    = 4
)

const (
	protobufCalls = 2
	lastPart      = 0
	saslCallID    = -33
	// maxPacket is Hadoop's own limit for a response.
	maxPacket = 128 << 20
)

var errNotRPC = errors.New("the answer is not that of a NameNode: check the port")

// A message is one step of SASL.
type message struct {
	state   uint64
	token   []byte
	methods [][]byte // the ways to log in, each still encoded
}

// A refusal is the server's reason for ending a connection.
type refusal string

func (r refusal) Error() string { return string(r) }

// encode returns a whole packet: its length, a header, and the message.
func (m message) encode() []byte {
	header := appendNumber(nil, requestKind, protobufCalls)
	header = appendNumber(header, requestPart, lastPart)
	header = appendNumber(header, requestCallID, protowire.EncodeZigZag(saslCallID))
	header = appendBytes(header, requestClientID, nil)

	body := appendNumber(nil, saslState, m.state)
	if m.state != stateNegotiate {
		body = appendBytes(body, saslToken, m.token)
	}
	for _, method := range m.methods {
		body = appendBytes(body, saslMethods, method)
	}

	content := protowire.AppendBytes(protowire.AppendBytes(nil, header), body)
	return append(binary.BigEndian.AppendUint32(nil, uint32(len(content))), content...)
}

func readMessage(in io.Reader) (message, error) {
	var length uint32
	if err := binary.Read(in, binary.BigEndian, &length); err != nil {
		return message{}, hungUp(err)
	}
	if length > maxPacket {
		return message{}, errNotRPC
	}
	packet := make([]byte, length)
	if _, err := io.ReadFull(in, packet); err != nil {
		return message{}, hungUp(err)
	}
	return parseMessage(packet)
}

// hungUp does not wrap err, since an io.EOF must never pass for the end of a file or a folder.
func hungUp(err error) error { return fmt.Errorf("the NameNode hung up: %s", err.Error()) }

func parseMessage(packet []byte) (message, error) {
	header, rest, err := nextPart(packet)
	if err != nil {
		return message{}, err
	}
	if header.numbers[responseStatus] != 0 {
		return message{}, refusal(header.first(responseError))
	}

	body, _, err := nextPart(rest)
	if err != nil {
		return message{}, err
	}
	return message{state: body.numbers[saslState], token: body.first(saslToken), methods: body.bytes[saslMethods]}, nil
}

// nextPart reads a length, and the fields that take up so many bytes.
func nextPart(packet []byte) (part fields, rest []byte, err error) {
	encoded, size := protowire.ConsumeBytes(packet)
	if size < 0 {
		return fields{}, nil, errNotRPC
	}
	part, err = parseFields(encoded)
	return part, packet[size:], err
}
