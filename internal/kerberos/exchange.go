package kerberos

import (
	"context"
	"crypto/rand"
	"encoding/binary"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/jcmturner/gokrb5/v8/iana"
	"github.com/jcmturner/gokrb5/v8/messages"
	"github.com/jcmturner/gokrb5/v8/types"
)

// wantedLife is how long a ticket should last. The KDC cuts it to what the realm allows.
const wantedLife = 24 * time.Hour

// newRequest returns what both kinds of request to a KDC have.
func newRequest(messageType int, service Principal, keyTypes []int32) messages.KDCReqFields {
	var random [4]byte
	_, _ = rand.Read(random[:]) // it never fails

	return messages.KDCReqFields{
		PVNO:    iana.PVNO,
		MsgType: messageType,
		ReqBody: messages.KDCReqBody{
			KDCOptions: types.NewKrbFlags(),
			Realm:      service.Realm,
			SName:      service.wireName(),
			Till:       time.Now().UTC().Add(wantedLife),
			Nonce:      int(binary.BigEndian.Uint32(random[:]) >> 1), // some KDCs take it for signed
			EType:      keyTypes,
		},
	}
}

// The requests to a KDC, and its replies.
type (
	kdcRequest interface{ Marshal() ([]byte, error) }
	kdcReply   interface{ Unmarshal([]byte) error }
)

// exchange sends a request to a realm's KDC. If that refuses, the error is a messages.KRBError.
func (c config) exchange(ctx context.Context, realm string, request kdcRequest, reply kdcReply) error {
	encoded, err := request.Marshal()
	if err != nil {
		return err
	}
	answer, err := c.askKDCs(ctx, realm, encoded)
	if err != nil {
		return err
	}

	var refusal messages.KRBError
	if refusal.Unmarshal(answer) == nil {
		return refusal
	}
	if reply.Unmarshal(answer) != nil {
		return fmt.Errorf("the answer of the KDC of %s is not Kerberos: check its port in krb5.conf", realm)
	}
	return nil
}

// issuedTicket puts a ticket together from the KDC's reply, and the decrypted part of that.
func issuedTicket(
	client Principal, request messages.KDCReqBody, sealed messages.Ticket, decrypted []byte,
) (*ticket, error) {
	var part messages.EncKDCRepPart
	if part.Unmarshal(decrypted) != nil || part.Nonce != request.Nonce || len(sealed.SName.NameString) == 0 {
		return nil, errors.New("the KDC's reply does not belong to the request")
	}

	service := Principal{Name: part.SName.PrincipalNameString(), Realm: part.SRealm}
	if err := checkService(request, service); err != nil {
		return nil, err
	}

	// A KDC that asks for no proof does not notice a wrong clock, but the server would.
	issued := part.StartTime
	if issued.IsZero() {
		issued = part.AuthTime
	}
	if isSkewed(issued) {
		return nil, skewError(issued)
	}

	return &ticket{
		client:  client,
		service: service,
		sealed:  sealed,
		key:     part.Key,
		expires: part.EndTime,
		fetched: time.Now(),
	}, nil
}

// checkService refuses a ticket for another service than was asked for. A login's request is not signed,
// so it could have been changed on its way.
func checkService(request messages.KDCReqBody, issued Principal) error {
	wanted := Principal{Name: request.SName.PrincipalNameString(), Realm: request.Realm}
	isLogin := len(request.CName.NameString) > 0
	isReferral := !isLogin && issued.Primary() == ticketGranter

	// Active Directory may answer in another letter case.
	sameName := strings.EqualFold(issued.Name, wanted.Name)
	sameRealm := strings.EqualFold(issued.Realm, wanted.Realm)
	if sameRealm && (sameName || isReferral) {
		return nil
	}
	return fmt.Errorf("the KDC was asked for a ticket for %s, and gave one for %s", wanted, issued)
}
