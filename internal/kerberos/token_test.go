package kerberos

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/jcmturner/gofork/encoding/asn1"
	"github.com/jcmturner/gokrb5/v8/asn1tools"
	"github.com/jcmturner/gokrb5/v8/crypto"
	"github.com/jcmturner/gokrb5/v8/iana"
	"github.com/jcmturner/gokrb5/v8/iana/asnAppTag"
	"github.com/jcmturner/gokrb5/v8/iana/errorcode"
	"github.com/jcmturner/gokrb5/v8/iana/keyusage"
	"github.com/jcmturner/gokrb5/v8/iana/msgtype"
	"github.com/jcmturner/gokrb5/v8/messages"
	"github.com/jcmturner/gokrb5/v8/types"
)

func keyOf(t testing.TB, keyType int32, fill byte) types.EncryptionKey {
	cipher, err := crypto.GetEtype(keyType)
	must(t, err)
	return types.EncryptionKey{KeyType: keyType, KeyValue: bytes.Repeat([]byte{fill}, keySize(cipher))}
}

// begin starts a handshake with a ticket that no KDC has made.
func begin(t testing.TB, keyType int32) (*Handshake, *initiator) {
	sealed := messages.Ticket{SName: hive.wireName()}
	secured, token, err := initiate(&ticket{client: etl, service: hive, sealed: sealed, key: keyOf(t, keyType, 1)})
	must(t, err)
	return &Handshake{Token: token, service: hive, secured: secured}, secured.(*initiator)
}

func answerTo(client *initiator) messages.EncAPRepPart {
	return messages.EncAPRepPart{CTime: client.proof.CTime, Cusec: client.proof.Cusec, SequenceNumber: 7}
}

// replyWith is the token of a server that has a key.
func replyWith(t testing.TB, key types.EncryptionKey, answer messages.EncAPRepPart) []byte {
	plain, err := asn1.Marshal(answer)
	must(t, err)
	plain = asn1tools.AddASNAppTag(plain, asnAppTag.EncAPRepPart)
	encrypted, err := crypto.GetEncryptedData(plain, key, keyusage.AP_REP_ENCPART, 0)
	must(t, err)

	reply, err := asn1.Marshal(messages.APRep{PVNO: iana.PVNO, MsgType: msgtype.KRB_AP_REP, EncPart: encrypted})
	must(t, err)
	token, err := frameToken(replyToken, asn1tools.AddASNAppTag(reply, asnAppTag.APREP))
	must(t, err)
	return token
}

// connect finishes a handshake up to the offer, and returns the server's end too.
func connect(t testing.TB, keyType int32, serverHasKey bool) (*Handshake, *wrapper) {
	handshake, client := begin(t, keyType)
	answer := answerTo(client)
	if serverHasKey {
		answer.Subkey = keyOf(t, keyType, 2)
	}
	must(t, handshake.Verify(replyWith(t, client.ticketKey, answer)))
	return handshake, &wrapper{key: client.key, cipher: client.cipher, in: client.out, out: client.in}
}

func TestOnlyTheHolderOfTheServicesKeyIsBelieved(t *testing.T) {
	handshake, client := begin(t, aesTypes[0])
	earlier := answerTo(client)
	earlier.Cusec++
	refusal, err := frameToken(errorToken, refusalOf(t, errorcode.KRB_AP_ERR_SKEW))
	must(t, err)

	for want, reply := range map[string][]byte{
		"another key":   replyWith(t, keyOf(t, aesTypes[0], 9), answerTo(client)),
		"another login": replyWith(t, client.ticketKey, earlier),
		"not a reply":   handshake.Token,
		"Clock skew":    refusal,
	} {
		err := handshake.Verify(reply)
		wantError(t, err, "has not proved that it is hive/localhost@EXAMPLE.TEST")
		wantError(t, err, want)
	}
	_, _, err = handshake.Choose(nil, AnyProtection)
	wantError(t, err, "has not proved")
}

func TestTheStrongestProtectionThatBothAllowIsChosen(t *testing.T) {
	for _, c := range []struct{ offered, least, want Protection }{
		{AnyProtection, Authentication, Privacy},
		{Authentication | Integrity, Integrity, Integrity},
		{Authentication, Authentication, Authentication},
		{Authentication | Integrity, Privacy, 0},
	} {
		handshake, server := connect(t, aesTypes[0], false)
		offer, err := server.wrap([]byte{byte(c.offered), 1, 0, 0}, false)
		must(t, err)

		answer, layer, err := handshake.Choose(offer, c.least.OrStronger())
		if c.want == 0 {
			if !errors.Is(err, ErrWeakProtection) {
				t.Errorf("%+v gave %v", c, err)
			}
			continue
		}
		choice, _, err := server.unwrap(answer)
		must(t, err)
		if Protection(choice[0]) != c.want || (layer == nil) != (c.want == Authentication) {
			t.Errorf("%+v gave %v and %v", c, choice, layer)
		}
	}
}

func TestASignatureIsNotEnoughOnceEncryptionIsAgreed(t *testing.T) {
	handshake, server := connect(t, aesTypes[0], false)
	token, err := server.wrap([]byte("rows"), false)
	must(t, err)
	_, err = (&Layer{secured: handshake.secured, encrypts: true}).Unwrap(token)
	wantError(t, err, "not encrypted")
}

// rotated moves bytes from the end of a token's body to its start, as Windows does.
func rotated(token []byte, count byte) []byte {
	header := slices.Clone(token[:wrapHeaderSize])
	header[7] = count
	body := token[wrapHeaderSize:]
	split := len(body) - int(count)%len(body)
	return slices.Concat(header, body[split:], body[:split])
}

func TestAMessageArrivesOnceAndUnchangedOrNotAtAll(t *testing.T) {
	source := rand.NewChaCha8([32]byte{1})
	random := rand.New(source)
	for trial := range 40 {
		handshake, server := connect(t, aesTypes[trial%len(aesTypes)], random.IntN(2) == 0)
		client := handshake.secured
		refuses := func(what string, token []byte) {
			if message, _, err := client.unwrap(token); err == nil {
				t.Fatalf("trial %d: a token that is %s gave %x", trial, what, message)
			}
		}

		for range 10 {
			message := make([]byte, random.IntN(1<<random.IntN(17)))
			_, _ = source.Read(message)
			encrypt := random.IntN(2) == 0
			token, err := server.wrap(message, encrypt)
			must(t, err)

			altered := slices.Clone(token)
			altered[random.IntN(len(token))] ^= 1 << random.IntN(8)
			refuses("altered", altered)
			refuses("cut short", token[:random.IntN(len(token))])

			got, wasEncrypted, err := client.unwrap(rotated(token, byte(random.IntN(256))))
			if err != nil || !bytes.Equal(got, message) || wasEncrypted != encrypt {
				t.Fatalf("trial %d: %d bytes gave %d, %v", trial, len(message), len(got), err)
			}
			refuses("repeated", token)

			own, err := client.wrap(message, encrypt)
			must(t, err)
			refuses("the client's own", own)
			got, wasEncrypted, err = server.unwrap(own)
			if err != nil || !bytes.Equal(got, message) || wasEncrypted != encrypt {
				t.Fatalf("trial %d: the server got %d of %d bytes, %v", trial, len(got), len(message), err)
			}
		}
	}
}

func FuzzWrapToken(f *testing.F) {
	const message = "the one message that the server has sent"
	for cipher, keyType := range aesTypes {
		for _, encrypt := range []bool{false, true} {
			_, server := connect(f, keyType, true)
			token, err := server.wrap([]byte(message), encrypt)
			must(f, err)
			f.Add(uint8(cipher), token)
		}
	}

	f.Fuzz(func(t *testing.T, cipher uint8, token []byte) {
		handshake, _ := connect(t, aesTypes[int(cipher)%len(aesTypes)], true)
		if got, _, err := handshake.secured.unwrap(token); err == nil && string(got) != message {
			t.Fatalf("took %q", got)
		}
	})
}

func FuzzReplyToken(f *testing.F) {
	handshake, client := begin(f, aesTypes[0])
	refusal, err := frameToken(errorToken, refusalOf(f, errorcode.KRB_AP_ERR_SKEW))
	must(f, err)
	f.Add(refusal)
	f.Add(replyWith(f, keyOf(f, aesTypes[0], 9), answerTo(client)))

	f.Fuzz(func(t *testing.T, token []byte) {
		if handshake.Verify(token) == nil {
			t.Fatal("believed a server that lacks the key")
		}
	})
}
