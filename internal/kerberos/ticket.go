package kerberos

import (
	"time"

	"github.com/jcmturner/gokrb5/v8/messages"
	"github.com/jcmturner/gokrb5/v8/types"
)

// A ticket lets a client prove itself to one service.
type ticket struct {
	client  Principal
	service Principal
	sealed  messages.Ticket     // which only the service can read
	key     types.EncryptionKey // which the service finds in it
	expires time.Time
	fetched time.Time
}

// isFresh reports whether a ticket has enough time left to reach its server: a fifth of its life, or a minute.
func (t *ticket) isFresh() bool {
	margin := min(t.expires.Sub(t.fetched)/5, time.Minute)
	return time.Until(t.expires) > max(margin, 0)
}

// authenticator returns the proof, dated now, that goes with the ticket.
func (t *ticket) authenticator(checksum types.Checksum) (types.Authenticator, error) {
	proof, err := types.NewAuthenticator(t.client.Realm, t.client.wireName())
	proof.Cksum = checksum
	return proof, err
}
