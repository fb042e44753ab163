package hs2_test

import (
	"testing"

	"go.uber.org/goleak"

	"github.com/hivebridge/hivebridge/hivesql/hs2"
	"github.com/hivebridge/hivebridge/internal/dev/live"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func open(t *testing.T, url string, opts *hs2.Options) *hs2.Session {
	t.Helper()
	session, err := hs2.Open(t.Context(), url, opts)
	live.Must(t, err)
	t.Cleanup(func() { _ = session.Close() })
	return session
}
