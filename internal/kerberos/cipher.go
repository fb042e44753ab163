package kerberos

import (
	"errors"
	"fmt"

	"github.com/jcmturner/gokrb5/v8/crypto"
	"github.com/jcmturner/gokrb5/v8/crypto/etype"
	"github.com/jcmturner/gokrb5/v8/iana/etypeID"
	"github.com/jcmturner/gokrb5/v8/types"
)

// aesTypes are the types of key that can protect a connection. Those with SHA-1 come first, since Java 8 has no others.
var aesTypes = []int32{
	etypeID.AES256_CTS_HMAC_SHA1_96,
	etypeID.AES128_CTS_HMAC_SHA1_96,
	etypeID.AES256_CTS_HMAC_SHA384_192,
	etypeID.AES128_CTS_HMAC_SHA256_128,
}

var errWrongKey = errors.New("it was altered, or made with another key")

// cipherOf checks the key's size too, since gokrb5 would panic at a wrong one.
func cipherOf(key types.EncryptionKey) (etype.EType, error) {
	cipher, err := crypto.GetEtype(key.KeyType)
	if err != nil || len(key.KeyValue) != keySize(cipher) {
		return nil, fmt.Errorf("a key has the encryption type %d, which is not supported: use AES", key.KeyType)
	}
	return cipher, nil
}

func keySize(cipher etype.EType) int {
	if cipher.GetETypeID() == etypeID.AES256_CTS_HMAC_SHA384_192 {
		return 32 // gokrb5 gives the size of this type's checksum key
	}
	return cipher.GetKeyByteSize()
}

func isUsable(key types.EncryptionKey) bool {
	_, err := cipherOf(key)
	return err == nil
}

func checksumSize(cipher etype.EType) int { return cipher.GetHMACBitLength() / 8 }

// decrypt checks the text's size first, since gokrb5 would panic at a short one.
func decrypt(key types.EncryptionKey, usage uint32, encrypted []byte) ([]byte, error) {
	cipher, err := cipherOf(key)
	if err != nil {
		return nil, err
	}
	if len(encrypted) <= cipher.GetConfounderByteSize()+checksumSize(cipher) {
		return nil, errWrongKey
	}
	plain, err := cipher.DecryptMessage(key.KeyValue, encrypted, usage)
	if err != nil {
		return nil, errWrongKey
	}
	return plain, nil
}
