package kerberos

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/jcmturner/gokrb5/v8/types"
)

const keytabMagic = 0x0502

// A keytab holds the long-term keys of some principals.
type keytab struct {
	file    string
	entries []keytabEntry
}

type keytabEntry struct {
	owner   Principal
	version uint32
	key     types.EncryptionKey
}

func readKeytab(name string) (*keytab, error) {
	file := keytabFile(name)
	data, err := os.ReadFile(file)
	if err != nil {
		return nil, fmt.Errorf("reading the keytab: %w", err)
	}
	entries, err := parseKeytab(data)
	if err != nil {
		return nil, fmt.Errorf("the keytab %s %w", file, err)
	}
	return &keytab{file: file, entries: entries}, nil
}

// parseKeytab returns at least one entry. Its error reads on from the file's name, and shows none of its bytes.
func parseKeytab(data []byte) ([]keytabEntry, error) {
	r := &fieldReader{rest: data}
	if r.number(2) != keytabMagic {
		return nil, errors.New("is not a keytab: is it still in base64?")
	}

	var entries []keytabEntry
	for len(r.rest) > 0 {
		size := int32(r.number(4))
		if size == 0 {
			break
		}
		if size < 0 { // a hole, where a key was removed
			r.bytes(uint32(-size))
			continue
		}
		record := &fieldReader{rest: r.bytes(uint32(size))}
		entries = append(entries, record.keytabEntry())
		if record.cutShort {
			return nil, errors.New("is cut short")
		}
	}
	if len(entries) == 0 {
		return nil, errors.New("has no keys")
	}
	return entries, nil
}

func (r *fieldReader) keytabEntry() keytabEntry {
	const nameTypeSize, timeSize = 4, 4

	var entry keytabEntry
	entry.owner = r.principal(2)
	r.bytes(nameTypeSize + timeSize)
	entry.version = r.number(1)
	entry.key.KeyType = int32(r.number(2))
	entry.key.KeyValue = r.counted(2)

	// Newer files repeat the version in four bytes.
	if len(r.rest) >= 4 {
		entry.version = cmp.Or(r.number(4), entry.version)
	}
	return entry
}

// owners returns each principal once, in the order of the file.
func (k *keytab) owners() []Principal {
	var owners []Principal
	for _, entry := range k.entries {
		if !slices.Contains(owners, entry.owner) {
			owners = append(owners, entry.owner)
		}
	}
	return owners
}

// find returns the first principal that is the one wanted.
func (k *keytab) find(wanted Principal) (Principal, error) {
	var names []string
	for _, owner := range k.owners() {
		if owner.satisfies(wanted) {
			return owner, nil
		}
		names = append(names, owner.String())
	}
	return Principal{}, fmt.Errorf("the keytab %s has no key for %s, only for %s",
		k.file, wanted, strings.Join(names, ", "))
}

// keysOf returns a principal's keys, the newest first.
func (k *keytab) keysOf(owner Principal) []types.EncryptionKey {
	entries := slices.Clone(k.entries)
	slices.SortStableFunc(entries, func(a, b keytabEntry) int { return cmp.Compare(b.version, a.version) })

	var keys []types.EncryptionKey
	for _, entry := range entries {
		if entry.owner == owner && isUsable(entry.key) {
			keys = append(keys, entry.key)
		}
	}
	return keys
}
