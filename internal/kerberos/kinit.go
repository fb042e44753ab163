package kerberos

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/jcmturner/gokrb5/v8/crypto"
	"github.com/jcmturner/gokrb5/v8/iana/errorcode"
	"github.com/jcmturner/gokrb5/v8/iana/keyusage"
	"github.com/jcmturner/gokrb5/v8/iana/msgtype"
	"github.com/jcmturner/gokrb5/v8/iana/patype"
	"github.com/jcmturner/gokrb5/v8/messages"
	"github.com/jcmturner/gokrb5/v8/types"
)

// logIn gets a ticket-granting ticket with a user's keys, as kinit does. It is the AS exchange of RFC 4120.
func (c config) logIn(ctx context.Context, user Principal, from *keytab) (*ticket, error) {
	keys := from.keysOf(user)
	if len(keys) == 0 {
		return nil, fmt.Errorf("the keytab %s has no AES or RC4 key for %s", from.file, user)
	}
	granter := granterOf(user.Realm, user.Realm)
	request := messages.ASReq{KDCReqFields: newRequest(msgtype.KRB_AS_REQ, granter, typesToOffer(keys))}
	request.ReqBody.CName = user.wireName()

	var reply messages.ASRep
	err := c.exchange(ctx, user.Realm, &request, &reply)
	refusal, isRefusal := errors.AsType[messages.KRBError](err)
	if isRefusal && refusal.ErrorCode == errorcode.KDC_ERR_PREAUTH_REQUIRED {
		request.PAData, err = encryptedTime(keyAskedFor(refusal, keys))
		if err != nil {
			return nil, err
		}
		err = c.exchange(ctx, user.Realm, &request, &reply)
	}
	if err != nil {
		return nil, explain(err, user, granter)
	}

	// A keytab may hold several versions of a key, and not every KDC says which it used.
	for _, key := range keys {
		if decrypted, err := decrypt(key, keyusage.AS_REP_ENCPART, reply.EncPart.Cipher); err == nil {
			return issuedTicket(user, request.ReqBody, reply.Ticket, decrypted)
		}
	}
	return nil, staleKeyError(user)
}

// typesToOffer puts the types of our keys first, since the KDC answers with the first that it has too.
func typesToOffer(keys []types.EncryptionKey) []int32 {
	var offered []int32
	offer := func(keyType int32) {
		if !slices.Contains(offered, keyType) {
			offered = append(offered, keyType)
		}
	}

	for _, aes := range aesTypes {
		if _, found := keyOfType(keys, aes); found {
			offer(aes)
		}
	}
	for _, key := range keys {
		offer(key.KeyType)
	}
	// The ticket's own key can be AES, even if the user's is not.
	for _, aes := range aesTypes {
		offer(aes)
	}
	return offered
}

func keyOfType(keys []types.EncryptionKey, keyType int32) (key types.EncryptionKey, found bool) {
	for _, key := range keys {
		if key.KeyType == keyType {
			return key, true
		}
	}
	return key, false
}

// keyAskedFor picks the one key to try, since several wrong tries could lock the account.
func keyAskedFor(refusal messages.KRBError, keys []types.EncryptionKey) types.EncryptionKey {
	var hints types.PADataSequence
	_ = hints.Unmarshal(refusal.EData) // without hints, the newest key is the best guess
	for _, hint := range hints {
		accepted, _ := hint.GetETypeInfo2() // other kinds of hint give none
		for _, entry := range accepted {
			if key, found := keyOfType(keys, entry.EType); found {
				return key
			}
		}
	}
	return keys[0]
}

// encryptedTime is the proof of having the key that most KDCs ask for.
func encryptedTime(key types.EncryptionKey) (types.PADataSequence, error) {
	now, err := types.GetPAEncTSEncAsnMarshalled()
	if err != nil {
		return nil, err
	}
	encrypted, err := crypto.GetEncryptedData(now, key, keyusage.AS_REQ_PA_ENC_TIMESTAMP, 0)
	if err != nil {
		return nil, err
	}
	encoded, err := encrypted.Marshal()
	return types.PADataSequence{{PADataType: patype.PA_ENC_TIMESTAMP, PADataValue: encoded}}, err
}
