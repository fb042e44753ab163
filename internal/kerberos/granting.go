package kerberos

import (
	"context"
	"fmt"

	"github.com/jcmturner/gokrb5/v8/iana/keyusage"
	"github.com/jcmturner/gokrb5/v8/iana/msgtype"
	"github.com/jcmturner/gokrb5/v8/iana/patype"
	"github.com/jcmturner/gokrb5/v8/messages"
	"github.com/jcmturner/gokrb5/v8/types"
)

// maxRealms stops KDCs that refer to each other.
const maxRealms = 8

// serviceTicket trades a ticket-granting ticket for that of a service.
// If the service is in another realm, each KDC on the way gives a ticket for the next.
func (c config) serviceTicket(ctx context.Context, granted *ticket, service Principal) (*ticket, error) {
	for range maxRealms {
		wanted := service
		if realm := granted.service.instance(); realm != service.Realm {
			wanted = granterOf(service.Realm, realm)
		}

		issued, err := c.trade(ctx, granted, wanted)
		if err != nil {
			return nil, explain(err, granted.client, wanted)
		}
		if issued.service.Primary() != ticketGranter {
			return issued, nil
		}
		granted = issued
	}
	return nil, fmt.Errorf("the KDCs refer to each other, and none knows %s", service)
}

// trade is the TGS exchange of RFC 4120.
func (c config) trade(ctx context.Context, granted *ticket, service Principal) (*ticket, error) {
	request := messages.TGSReq{KDCReqFields: newRequest(msgtype.KRB_TGS_REQ, service, aesTypes)}
	proof, err := signRequest(granted, request.ReqBody)
	if err != nil {
		return nil, err
	}
	request.PAData = types.PADataSequence{{PADataType: patype.PA_TGS_REQ, PADataValue: proof}}

	var reply messages.TGSRep
	if err := c.exchange(ctx, service.Realm, &request, &reply); err != nil {
		return nil, err
	}
	decrypted, err := decrypt(granted.key, keyusage.TGS_REP_ENCPART_SESSION_KEY, reply.EncPart.Cipher)
	if err != nil {
		return nil, fmt.Errorf("the KDC's reply cannot be read: %w", err)
	}
	return issuedTicket(granted.client, request.ReqBody, reply.Ticket, decrypted)
}

// signRequest returns the proof that a request comes from the holder of a ticket.
func signRequest(granted *ticket, body messages.KDCReqBody) ([]byte, error) {
	cipher, err := cipherOf(granted.key)
	if err != nil {
		return nil, err
	}
	encoded, err := body.Marshal()
	if err != nil {
		return nil, err
	}
	const usage = keyusage.TGS_REQ_PA_TGS_REQ_AP_REQ_AUTHENTICATOR_CHKSUM
	sum, err := cipher.GetChecksumHash(granted.key.KeyValue, encoded, usage)
	if err != nil {
		return nil, err
	}

	authenticator, err := granted.authenticator(types.Checksum{CksumType: cipher.GetHashID(), Checksum: sum})
	if err != nil {
		return nil, err
	}
	proof, err := messages.NewAPReq(granted.sealed, granted.key, authenticator)
	if err != nil {
		return nil, err
	}
	return proof.Marshal()
}
