package kerberos

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"
)

// The versions of the cache's format that any Kerberos of this century writes.
const (
	cacheVersion3 = 0x0503
	cacheVersion4 = 0x0504
)

// A cache is what kinit has left in a file.
type cache struct {
	file    string
	owner   Principal
	granted *ticket // the owner's last ticket-granting ticket, if any
}

func readCache(name string) (*cache, error) {
	file, err := cacheFile(name)
	if err != nil {
		return nil, err
	}
	data, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("there is no ticket cache at %s: run kinit, or give a keytab", file)
	}
	if err != nil {
		return nil, fmt.Errorf("reading the ticket cache: %w", err)
	}

	c, isCache := parseCache(data)
	if !isCache {
		return nil, fmt.Errorf("%s is not a ticket cache: run kinit", file)
	}
	c.file = file
	return c, nil
}

func parseCache(data []byte) (c *cache, isCache bool) {
	r := &fieldReader{rest: data}
	version := r.number(2)
	if version != cacheVersion3 && version != cacheVersion4 {
		return nil, false
	}
	if version == cacheVersion4 {
		r.counted(2) // the header
	}
	c = &cache{owner: r.cachedPrincipal()}
	if r.cutShort {
		return nil, false
	}

	granter := granterOf(c.owner.Realm, c.owner.Realm)
	for len(r.rest) > 0 {
		t, encoded := r.cachedTicket(version)
		// The last one is cut short while another program is adding it.
		if r.cutShort || t.client != c.owner || t.service != granter {
			continue
		}
		if t.sealed.Unmarshal(encoded) == nil && len(t.sealed.SName.NameString) > 0 {
			c.granted = t
		}
	}
	return c, true
}

func (r *fieldReader) cachedPrincipal() Principal {
	const nameTypeSize = 4
	r.bytes(nameTypeSize)
	return r.principal(4)
}

// cachedTicket leaves the sealed part encoded, since some entries hold settings in its place.
func (r *fieldReader) cachedTicket(version uint32) (t *ticket, encoded []byte) {
	const timeSize, userToUserSize, flagsSize = 4, 1, 4

	t = &ticket{}
	t.client = r.cachedPrincipal()
	t.service = r.cachedPrincipal()
	t.key.KeyType = int32(r.number(2))
	if version == cacheVersion3 {
		r.number(2) // the type again
	}
	t.key.KeyValue = r.counted(4)

	r.bytes(2 * timeSize) // of the login, and of the ticket's start
	t.expires = r.time()
	r.bytes(timeSize + userToUserSize + flagsSize)
	r.skipTypedList() // addresses
	r.skipTypedList() // authorisation data

	encoded = r.counted(4)
	r.counted(4) // a second ticket
	return t, encoded
}

func (r *fieldReader) skipTypedList() {
	count := r.number(4)
	for i := uint32(0); i < count && !r.cutShort; i++ {
		r.number(2)
		r.counted(4)
	}
}

// ticketOf returns a user's ticket-granting ticket, or says why the cache has none that is good.
func (c *cache) ticketOf(user Principal) (*ticket, error) {
	now := time.Now()
	switch {
	case c.owner != user:
		return nil, c.belongsToAnother(user)
	case c.granted == nil:
		return nil, fmt.Errorf("the ticket cache %s has no ticket for %s: run kinit", c.file, user)
	case now.After(c.granted.expires):
		return nil, fmt.Errorf("the ticket of %s in %s expired at %s, and it is now %s: run kinit, or give a keytab",
			user, c.file, formatTime(c.granted.expires), formatTime(now))
	}
	return c.granted, nil
}

func (c *cache) belongsToAnother(wanted Principal) error {
	return fmt.Errorf("the ticket cache %s belongs to %s, not to %s: run kinit, or give a keytab",
		c.file, c.owner, wanted)
}

func formatTime(t time.Time) string { return t.UTC().Format("2006-01-02 15:04:05 UTC") }
