package hs2

import (
	"cmp"
	"log/slog"
	"net/http"
	"time"
)

const (
	defaultConnectTimeout = 10 * time.Second
	defaultReplyTimeout   = 30 * time.Minute
	// anonymous is Beeline's default user. It is the default password too, since SASL PLAIN refuses an empty one.
	anonymous = "anonymous"
)

// A target is all that a URL and Options say about reaching a server.
type target struct {
	Options
	hosts     []string // of HiveServer2, or of ZooKeeper if there is a namespace
	namespace string   // in ZooKeeper; empty without discovery
	database  string
	settings  map[string]string // as OpenSession takes them
	attempts  int
	fetchRows int

	noSASL    bool
	principal string
	qop       string // SASL's quality of protection
	exactHost bool   // the principal takes the host as written, not its canonical name

	http      bool
	httpPath  string
	header    http.Header
	noCookies bool

	ssl      bool
	caFile   string
	certFile string
	keyFile  string
}

// apply lays the caller's options over those of the URL, and fills in the defaults.
func (t *target) apply(o *Options) error {
	tlsConfig, err := t.tlsConfig(o.TLS)
	if err != nil {
		return err
	}
	t.Options = Options{
		User:           cmp.Or(o.User, t.User, anonymous),
		Password:       cmp.Or(o.Password, t.Password, anonymous),
		TLS:            tlsConfig,
		ConnectTimeout: cmp.Or(o.ConnectTimeout, defaultConnectTimeout),
		ReplyTimeout:   cmp.Or(o.ReplyTimeout, t.ReplyTimeout, defaultReplyTimeout),
		OnLog:          o.OnLog,
		Logger:         cmp.Or(o.Logger, slog.New(slog.DiscardHandler)),
	}
	return nil
}
