package kerberos

import (
	"bytes"
	"encoding/binary"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/jcmturner/gokrb5/v8/iana"
	"github.com/jcmturner/gokrb5/v8/iana/etypeID"
	theirs "github.com/jcmturner/gokrb5/v8/keytab"
	"github.com/jcmturner/gokrb5/v8/messages"
	"github.com/jcmturner/gokrb5/v8/types"
)

var (
	etl  = Principal{Name: "etl", Realm: "EXAMPLE.TEST"}
	hive = Principal{Name: "hive/localhost", Realm: "EXAMPLE.TEST"}
)

// keytabOf has gokrb5 write a keytab, with a newer key for each owner in turn.
func keytabOf(t testing.TB, owners ...Principal) (data []byte, keys []types.EncryptionKey) {
	written := theirs.New()
	for i, owner := range owners {
		password := string(rune('a' + i))
		must(t, written.AddEntry(owner.Name, owner.Realm, password, time.Now(), uint8(i+1), etypeID.RC4_HMAC))
		keys = append(keys, written.Entries[i].Key)
	}
	data, err := written.Marshal()
	must(t, err)
	return data, keys
}

func TestAKeytabGivesEachOwnersKeysNewestFirst(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		owners := []Principal{hive}
		for range random.IntN(6) {
			owners = append(owners, []Principal{etl, hive, {Name: "etl", Realm: "OTHER.TEST"}}[random.IntN(3)])
		}
		data, keys := keytabOf(t, owners...)
		hole := []byte{0xff, 0xff, 0xff, 0xfe, 0, 0}
		data = slices.Insert(data, 2, bytes.Repeat(hole, random.IntN(3))...)

		var want []types.EncryptionKey
		for i, owner := range slices.Backward(owners) {
			if owner == etl {
				want = append(want, keys[i])
			}
		}
		entries, err := parseKeytab(data)
		must(t, err)
		if diff := cmp.Diff(want, (&keytab{entries: entries}).keysOf(etl)); diff != "" {
			t.Fatal(diff)
		}

		_, err = parseKeytab(data[:len(data)-1-random.IntN(20)])
		wantError(t, err, "cut short")
	}
}

func appendCounted(data, field []byte) []byte {
	return append(binary.BigEndian.AppendUint32(data, uint32(len(field))), field...)
}

func appendPrincipal(data []byte, p Principal) []byte {
	names := strings.Split(p.Name, "/")
	data = binary.BigEndian.AppendUint32(data, 1)
	data = binary.BigEndian.AppendUint32(data, uint32(len(names)))
	data = appendCounted(data, []byte(p.Realm))
	for _, name := range names {
		data = appendCounted(data, []byte(name))
	}
	return data
}

// cacheOf writes a cache of etl's, with a ticket for each service. Each expires a second after the one before.
func cacheOf(t testing.TB, expires time.Time, services ...Principal) []byte {
	data := appendPrincipal([]byte{5, 4, 0, 0}, etl)
	for i, service := range services {
		sealed := messages.Ticket{TktVNO: iana.PVNO, Realm: service.Realm, SName: service.wireName()}
		encoded, err := sealed.Marshal()
		must(t, err)

		data = appendPrincipal(appendPrincipal(data, etl), service)
		data = binary.BigEndian.AppendUint16(data, uint16(etypeID.AES128_CTS_HMAC_SHA1_96))
		data = appendCounted(data, make([]byte, 16))
		data = append(data, make([]byte, 8)...) // two times
		data = binary.BigEndian.AppendUint32(data, uint32(expires.Unix())+uint32(i))
		data = append(data, make([]byte, 17)...) // a time, flags, and two empty lists
		data = appendCounted(appendCounted(data, encoded), nil)
	}
	return data
}

func TestACacheGivesItsLastWholeGrantingTicket(t *testing.T) {
	granter := granterOf(etl.Realm, etl.Realm)
	choices := []Principal{granter, hive, granterOf("OTHER.TEST", etl.Realm)}
	start := time.Unix(1<<31, 0) // beyond a signed number

	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		services := []Principal{granter}
		last := 0
		for i := range random.IntN(5) {
			services = append(services, choices[random.IntN(len(choices))])
			if services[i+1] == granter {
				last = i + 1
			}
		}
		data := cacheOf(t, start, append(services, granter)...)

		c, isCache := parseCache(data[:len(data)-1-random.IntN(100)])
		if !isCache || c.owner != etl || c.granted.expires.Sub(start) != time.Duration(last)*time.Second {
			t.Fatalf("%v gave %+v", services, c)
		}
	}
}

// isolate keeps the user's own settings from a test, and lists the KDCs of EXAMPLE.TEST.
func isolate(t *testing.T, kdcs ...string) {
	text := "[libdefaults]\ndns_lookup_kdc = false\n[realms]\nEXAMPLE.TEST = {\n"
	for _, address := range kdcs {
		text += "kdc = " + address + "\n"
	}
	t.Setenv("KRB5_CONFIG", writeFile(t, t.TempDir(), "krb5.conf", []byte(text+"}")))
	t.Setenv("KRB5CCNAME", t.TempDir()+"/tickets")
	t.Setenv("KRB5_CLIENT_KTNAME", "")
}

func TestFilesThatCannotServeAreExplained(t *testing.T) {
	keys, _ := keytabOf(t, etl, hive)
	granter := granterOf(etl.Realm, etl.Realm)
	tomorrow := time.Now().Add(24 * time.Hour)
	longAgo := time.Date(2020, 1, 2, 3, 4, 5, 0, time.UTC)

	for _, c := range []struct {
		principal     string
		keytab, cache []byte
		want          string
	}{
		{want: "there is no ticket cache"},
		{cache: []byte{}, want: "is not a ticket cache"},
		{cache: cacheOf(t, tomorrow, hive), want: "has no ticket for etl@EXAMPLE.TEST"},
		{cache: cacheOf(t, longAgo, granter), want: "expired at 2020-01-02 03:04:05 UTC"},
		{principal: "bob", cache: cacheOf(t, tomorrow, granter), want: "belongs to etl@EXAMPLE.TEST, not to bob"},
		{principal: "bob", keytab: keys, want: "no key for bob, only for etl@EXAMPLE.TEST, hive/localhost@"},
		{principal: "etl@example.test", keytab: keys, want: "no key for etl@example.test"},
		{keytab: []byte("BQIAAABH"), want: "base64"},
		{keytab: keys[:2], want: "has no keys"},
	} {
		isolate(t)
		var keytab string
		if c.keytab != nil {
			keytab = writeFile(t, t.TempDir(), "keytab", c.keytab)
		}
		if c.cache != nil {
			t.Setenv("KRB5CCNAME", writeFile(t, t.TempDir(), "tickets", c.cache))
		}
		_, _, err := newClient(c.principal, keytab).start(t.Context(), hive)
		wantError(t, err, c.want)
	}
}

func FuzzKeytabAndCache(f *testing.F) {
	keys, _ := keytabOf(f, etl, hive)
	f.Add(keys)
	f.Add(cacheOf(f, time.Now(), granterOf(etl.Realm, etl.Realm), hive))

	f.Fuzz(func(t *testing.T, data []byte) {
		entries, err := parseKeytab(data)
		if err == nil && len(entries) == 0 {
			t.Fatal("a keytab without keys")
		}
		c, isCache := parseCache(data)
		if isCache && c.granted != nil && c.granted.client != c.owner {
			t.Fatalf("a ticket of %s in the cache of %s", c.granted.client, c.owner)
		}
	})
}
