package kerberos

import (
	"bytes"
	"crypto/rand"
	"encoding/asn1"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"github.com/jcmturner/gokrb5/v8/gssapi"
	"github.com/jcmturner/gokrb5/v8/iana/chksumtype"
	"github.com/jcmturner/gokrb5/v8/iana/flags"
	"github.com/jcmturner/gokrb5/v8/iana/keyusage"
	"github.com/jcmturner/gokrb5/v8/messages"
	"github.com/jcmturner/gokrb5/v8/types"
)

// A token of the handshake is the mechanism's identifier, one of these kinds, and a message. See RFC 4121.
const (
	mechanismID = "\x06\x09\x2a\x86\x48\x86\xf7\x12\x01\x02\x02" // 1.2.840.113554.1.2.2

	requestToken = "\x01\x00"
	replyToken   = "\x02\x00"
	errorToken   = "\x03\x00"
)

// wantedServices are what a client asks of a security context. It never hands its own ticket on to the server.
const wantedServices = gssapi.ContextFlagMutual | gssapi.ContextFlagSequence |
	gssapi.ContextFlagInteg | gssapi.ContextFlagConf

// An initiator is the client's end of a security context.
type initiator struct {
	ticketKey types.EncryptionKey
	proof     types.Authenticator
	*wrapper  // nil until the server is verified
}

// initiate returns the first token for a ticket's service.
func initiate(t *ticket) (securityContext, []byte, error) {
	if !slices.Contains(aesTypes, t.key.KeyType) || !isUsable(t.key) {
		return nil, nil, fmt.Errorf("the ticket for %s has no AES key: give that principal one", t.service)
	}
	proof, err := t.authenticator(servicesChecksum())
	if err != nil {
		return nil, nil, err
	}
	// With a key of its own, no message of this connection can be replayed in another.
	proof.SubKey = types.EncryptionKey{KeyType: t.key.KeyType, KeyValue: make([]byte, len(t.key.KeyValue))}
	_, _ = rand.Read(proof.SubKey.KeyValue) // it never fails

	request, err := messages.NewAPReq(t.sealed, t.key, proof)
	if err != nil {
		return nil, nil, err
	}
	types.SetFlag(&request.APOptions, flags.APOptionMutualRequired)
	encoded, err := request.Marshal()
	if err != nil {
		return nil, nil, err
	}

	token, err := frameToken(requestToken, encoded)
	return &initiator{ticketKey: t.key, proof: proof}, token, err
}

// servicesChecksum is no checksum: GSSAPI uses that field for channel bindings, which we leave empty, and for flags.
func servicesChecksum() types.Checksum {
	const bindingsSize = 16
	field := binary.LittleEndian.AppendUint32(nil, bindingsSize)
	field = append(field, make([]byte, bindingsSize)...)
	field = binary.LittleEndian.AppendUint32(field, wantedServices)
	return types.Checksum{CksumType: chksumtype.GSSAPI, Checksum: field}
}

func frameToken(kind string, message []byte) ([]byte, error) {
	content := append([]byte(mechanismID+kind), message...)
	return asn1.Marshal(asn1.RawValue{Class: asn1.ClassApplication, IsCompound: true, Bytes: content})
}

// parseReply returns the encrypted part of a server's reply.
func parseReply(token []byte) ([]byte, error) {
	errNoReply := errors.New("its answer is not a reply of Kerberos")

	var frame asn1.RawValue
	if _, err := asn1.Unmarshal(token, &frame); err != nil {
		return nil, errNoReply
	}
	if message, isError := bytes.CutPrefix(frame.Bytes, []byte(mechanismID+errorToken)); isError {
		var refusal messages.KRBError
		if refusal.Unmarshal(message) != nil {
			return nil, errNoReply
		}
		return nil, fmt.Errorf("it answered %s", describe(refusal))
	}

	message, isReply := bytes.CutPrefix(frame.Bytes, []byte(mechanismID+replyToken))
	var reply messages.APRep
	if !isReply || reply.Unmarshal(message) != nil {
		return nil, errNoReply
	}
	return reply.EncPart.Cipher, nil
}

// verify checks that the server could read the ticket, which only the holder of its principal's key can.
func (i *initiator) verify(token []byte) error {
	encrypted, err := parseReply(token)
	if err != nil {
		return err
	}
	decrypted, err := decrypt(i.ticketKey, keyusage.AP_REP_ENCPART, encrypted)
	if err != nil {
		return fmt.Errorf("its reply cannot be read: %w", err)
	}

	var reply messages.EncAPRepPart
	if err := reply.Unmarshal(decrypted); err != nil {
		return err
	}
	if reply.CTime.Unix() != i.proof.CTime.Unix() || reply.Cusec != i.proof.Cusec {
		return errors.New("its reply belongs to another login")
	}

	i.wrapper, err = newWrapper(i.proof, reply)
	return err
}
