//go:build compat && !kerberos

package kerberos_test

import (
	"testing"
	"time"

	"github.com/jcmturner/gokrb5/v8/iana/etypeID"
	"github.com/jcmturner/gokrb5/v8/keytab"

	"github.com/hivebridge/hivebridge/internal/dev/live"
	"github.com/hivebridge/hivebridge/internal/dev/realm"
	"github.com/hivebridge/hivebridge/internal/kerberos"
)

// start asks the real KDC for a ticket. The tests of hs2 and hdfsdir show that servers take such tickets.
func start(t *testing.T, login *kerberos.Login) error {
	_, err := login.Start(t.Context(), kerberos.ParsePrincipal("hive/localhost"))
	return err
}

func TestCompatAKeytabLogsInAgainOnlyWhenItsTicketRunsOut(t *testing.T) {
	kdc := realm.Join(t)
	login := kerberos.NewLogin("brief", kdc.Keytab)
	before := kdc.Logins("brief")

	live.Must(t, start(t, login))
	live.Must(t, start(t, login))
	time.Sleep(realm.BriefLife)
	live.Must(t, start(t, login))
	if logins := kdc.Logins("brief") - before; logins != 2 {
		t.Errorf("logged in %d times", logins)
	}
}

func TestCompatAUserNeedsNoKeyOfTheUsualType(t *testing.T) {
	kdc := realm.Join(t)
	for _, user := range []string{"rc4", "sha2"} {
		live.Must(t, start(t, kerberos.NewLogin(user, kdc.Keytab)))
	}
}

func TestCompatACacheIsReadAgainAfterKinit(t *testing.T) {
	kdc := realm.Join(t)
	login := kerberos.NewLogin("", "")
	live.WantError(t, start(t, login), "no ticket cache", "kinit")
	kdc.Kinit("brief")
	live.Must(t, start(t, login))

	time.Sleep(realm.BriefLife)
	live.WantError(t, start(t, login), "the ticket of brief@HIVEBRIDGE.TEST", "expired at")
	kdc.Kinit("etl")
	live.WantError(t, start(t, login), "belongs to etl@HIVEBRIDGE.TEST, not to brief")
	kdc.Kinit("brief")
	live.Must(t, start(t, login))
}

func TestCompatTheEnvironmentSaysWhoLogsIn(t *testing.T) {
	kdc := realm.Join(t)
	wantUser := func(principal, want string) {
		t.Helper()
		login := kerberos.NewLogin(principal, "")
		live.Must(t, start(t, login))
		if name, err := login.Name(t.Context()); name != want {
			t.Errorf("the user is %q, not %s: %v", name, want, err)
		}
	}

	t.Setenv("KRB5CCNAME", "DIR:"+t.TempDir())
	kdc.Kinit("analyst@OFFICE.TEST")
	wantUser("", "analyst@OFFICE.TEST")

	t.Setenv("KRB5_CLIENT_KTNAME", "FILE:"+kdc.Keytab)
	wantUser("", "analyst@OFFICE.TEST")
	wantUser("brief", "brief@HIVEBRIDGE.TEST")

	t.Setenv("KRB5CCNAME", "KEYRING:persistent:1000")
	wantUser("", "etl@HIVEBRIDGE.TEST")
}

func TestCompatAWrongPrincipalIsNamed(t *testing.T) {
	kdc := realm.Join(t)
	for service, want := range map[string]string{
		"hive/elsewhere":            "does not know the server's principal, hive/elsewhere@HIVEBRIDGE.TEST",
		"hive/localhost@OTHER.TEST": "knows no way to the realm OTHER.TEST",
	} {
		_, err := kerberos.NewLogin("etl", kdc.Keytab).Start(t.Context(), kerberos.ParsePrincipal(service))
		live.WantError(t, err, want)
	}

	// The KDC asks etl for a proof, and so finds the wrong key itself. It asks brief for none.
	for user, want := range map[string]string{
		"ghost": "does not know the principal ghost@HIVEBRIDGE.TEST",
		"etl":   "key for etl@HIVEBRIDGE.TEST is not the one that the KDC has",
		"brief": "key for brief@HIVEBRIDGE.TEST is not the one that the KDC has",
	} {
		keys := keytab.New()
		live.Must(t, keys.AddEntry(user, "HIVEBRIDGE.TEST", "old", time.Now(), 1, etypeID.AES256_CTS_HMAC_SHA1_96))
		data, err := keys.Marshal()
		live.Must(t, err)
		live.WantError(t, start(t, kerberos.NewLogin("", live.File(t, "keytab", string(data)))), want)
	}
}

func TestCompatASkewedClockIsNamed(t *testing.T) {
	kdc := realm.Join(t)
	kdc.Kinit("etl")
	const ahead, behind = "ahead of the KDC's", "behind the KDC's"

	for _, c := range []struct {
		user, keytab string
		skew         time.Duration
		want         string
	}{
		{"etl", kdc.Keytab, 10 * time.Minute, ahead},
		{"etl", kdc.Keytab, -72 * time.Hour, behind},
		{"brief", kdc.Keytab, -10 * time.Minute, behind},
		{"etl", "", 10 * time.Minute, ahead},
	} {
		realm.WithWrongClock(t, c.skew, func(t *testing.T) {
			live.WantError(t, start(t, kerberos.NewLogin(c.user, c.keytab)), "clock skew", c.want)
		})
	}
	realm.WithWrongClock(t, 2*time.Minute, func(t *testing.T) {
		live.Must(t, start(t, kerberos.NewLogin("etl", kdc.Keytab)))
	})
}
