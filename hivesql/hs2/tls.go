package hs2

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"os"
)

// tlsConfig returns nil for plain text. Naming any certificate turns TLS on.
func (t *target) tlsConfig(given *tls.Config) (*tls.Config, error) {
	hasClientCert := t.certFile != "" || t.keyFile != ""
	usesTLS := given != nil || t.ssl || t.caFile != "" || hasClientCert
	if !usesTLS {
		return nil, nil
	}

	config := &tls.Config{}
	if given != nil {
		config = given.Clone()
	}
	if t.caFile != "" && config.RootCAs == nil {
		roots, err := readCertPool(t.caFile)
		if err != nil {
			return nil, fmt.Errorf("sslCA: %w", err)
		}
		config.RootCAs = roots
	}
	if hasClientCert {
		pair, err := tls.LoadX509KeyPair(t.certFile, t.keyFile)
		if err != nil {
			return nil, fmt.Errorf("sslCert and sslKey: %w", err)
		}
		config.Certificates = append(config.Certificates, pair)
	}
	return config, nil
}

func readCertPool(file string) (*x509.CertPool, error) {
	pem, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	pool := x509.NewCertPool()
	found := pool.AppendCertsFromPEM(pem)
	if !found {
		return nil, fmt.Errorf("%s holds no PEM certificate: export one with `keytool -exportcert -rfc`", file)
	}
	return pool, nil
}
