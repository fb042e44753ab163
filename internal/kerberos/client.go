package kerberos

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"reflect"
	"time"

	"github.com/jcmturner/gokrb5/v8/types"
)

// A client is the mechanism in pure Go. It keeps only the tickets of services. For each new one it reads the keytab
// or the cache again, so it notices new keys and another run of kinit.
type client struct {
	wanted Principal // as the caller gave it
	keytab string    // likewise

	lock    chan struct{} // a mutex whose wait a context can end; it guards the fields below
	config  config
	user    Principal // fixed by the first use, so that a job never goes on as somebody else
	tickets map[Principal]*ticket

	refusedKeys []types.EncryptionKey // those that the KDC has found wrong
	refusedAt   time.Time
}

// staleKeyPause is how long keys that the KDC has refused are not tried again.
// Over HTTP every call logs in, and a few wrong tries lock an account.
const staleKeyPause = 10 * time.Minute

func newClient(principal, keytab string) *client {
	return &client{
		wanted:  ParsePrincipal(principal),
		keytab:  keytab,
		lock:    make(chan struct{}, 1),
		tickets: map[Principal]*ticket{},
	}
}

// acquire takes the lock, and finds out who the user is. Once it has succeeded, the caller must call release.
func (c *client) acquire(ctx context.Context) error {
	select {
	case c.lock <- struct{}{}:
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	if c.user.Name != "" {
		return nil
	}

	var err error
	c.config, err = loadConfig()
	if err == nil {
		c.user, err = c.findUser()
	}
	if err != nil {
		c.release()
	}
	return err
}

func (c *client) release() { <-c.lock }

func (c *client) name(ctx context.Context) (string, error) {
	if err := c.acquire(ctx); err != nil {
		return "", err
	}
	defer c.release()
	return c.user.String(), nil
}

func (c *client) start(ctx context.Context, service Principal) (securityContext, []byte, error) {
	t, err := c.ticketFor(ctx, service)
	if err != nil {
		return nil, nil, err
	}
	return initiate(t)
}

func (c *client) ticketFor(ctx context.Context, service Principal) (*ticket, error) {
	if err := c.acquire(ctx); err != nil {
		return nil, err
	}
	defer c.release()

	service.Realm = cmp.Or(
		service.Realm,
		c.config.realmOf(service.instance()),
		c.config.libDefault("default_realm"),
		c.user.Realm,
	)
	old := c.tickets[service]
	if old != nil && old.isFresh() {
		return old, nil
	}

	fresh, err := c.fetch(ctx, service)
	if err == nil {
		c.tickets[service] = fresh
		return fresh, nil
	}
	if old != nil && time.Now().Before(old.expires) {
		return old, nil // kinit may be in the middle of writing the cache
	}
	return nil, err
}

func (c *client) fetch(ctx context.Context, service Principal) (*ticket, error) {
	// A service may outlive its KDCs. If the settings cannot be read just now, the old ones serve.
	if config, err := loadConfig(); err == nil {
		c.config = config
	}

	granted, err := c.grantingTicket(ctx)
	if err != nil {
		return nil, err
	}
	return c.config.serviceTicket(ctx, granted, service)
}

// findUser looks where grantingTicket does.
func (c *client) findUser() (Principal, error) {
	if c.keytab != "" {
		return c.findUserIn(c.keytab)
	}

	tickets, err := readCache(c.config.cacheName())
	if err == nil && tickets.owner.satisfies(c.wanted) {
		return tickets.owner, nil
	}
	if name := c.config.clientKeytabName(); name != "" {
		// Many systems name a client keytab that is not there, and then the cache's failure says more.
		user, keytabErr := c.findUserIn(name)
		if !errors.Is(keytabErr, fs.ErrNotExist) {
			return user, keytabErr
		}
	}
	if err != nil {
		return Principal{}, err
	}
	return Principal{}, tickets.belongsToAnother(c.wanted)
}

func (c *client) findUserIn(keytabName string) (Principal, error) {
	keys, err := readKeytab(keytabName)
	if err != nil {
		return Principal{}, err
	}
	return keys.find(c.wanted)
}

// grantingTicket uses the caller's keytab. Without one it uses the cache, and failing that the client keytab.
func (c *client) grantingTicket(ctx context.Context) (*ticket, error) {
	if c.keytab != "" {
		keys, err := readKeytab(c.keytab)
		if err != nil {
			return nil, err
		}
		return c.logIn(ctx, keys)
	}

	granted, cacheErr := c.cachedTicket()
	if cacheErr == nil && time.Until(granted.expires) > time.Minute {
		return granted, nil
	}
	keys, err := readKeytab(c.config.clientKeytabName())
	if err != nil || len(keys.keysOf(c.user)) == 0 {
		return granted, cacheErr
	}
	return c.logIn(ctx, keys)
}

func (c *client) logIn(ctx context.Context, from *keytab) (*ticket, error) {
	keys := from.keysOf(c.user)
	if time.Since(c.refusedAt) < staleKeyPause && reflect.DeepEqual(keys, c.refusedKeys) {
		return nil, staleKeyError(c.user)
	}

	granted, err := c.config.logIn(ctx, c.user, from)
	if errors.Is(err, errStaleKey) {
		c.refusedKeys = keys
		c.refusedAt = time.Now()
	}
	return granted, err
}

func (c *client) cachedTicket() (*ticket, error) {
	tickets, err := readCache(c.config.cacheName())
	if err != nil {
		return nil, err
	}
	return tickets.ticketOf(c.user)
}
