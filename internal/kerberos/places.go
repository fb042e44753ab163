package kerberos

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// cacheName returns where kinit puts tickets, as TYPE:place or a path.
func (c config) cacheName() string {
	configured := cmp.Or(c.libDefault("default_ccache_name"), "/tmp/krb5cc_%{uid}")
	return cmp.Or(os.Getenv("KRB5CCNAME"), expand(configured))
}

// clientKeytabName returns the keytab to use when the cache has no ticket, if there is one.
func (c config) clientKeytabName() string {
	return cmp.Or(os.Getenv("KRB5_CLIENT_KTNAME"), expand(c.libDefault("default_client_keytab_name")))
}

// expand fills in the parameters that krb5.conf allows in a path.
func expand(path string) string {
	return strings.NewReplacer(
		"%{uid}", strconv.Itoa(os.Getuid()),
		"%{USERID}", strconv.Itoa(os.Getuid()),
		"%{euid}", strconv.Itoa(os.Geteuid()),
		"%{username}", cmp.Or(os.Getenv("USER"), os.Getenv("LOGNAME")),
		"%{TEMP}", os.TempDir(),
	).Replace(path)
}

// cacheFile returns the file that holds a cache's tickets at present.
func cacheFile(name string) (string, error) {
	kind, place, hasKind := strings.Cut(name, ":")
	isDrive := len(kind) == 1
	switch {
	case !hasKind || isDrive || filepath.IsAbs(name):
		return name, nil
	case kind == "FILE":
		return place, nil
	case kind == "DIR":
		return primaryCacheFile(place), nil
	}
	return "", fmt.Errorf("the ticket cache %s is not a file: set KRB5CCNAME=FILE:/path and run kinit, "+
		"or give a keytab, or build with CGO_ENABLED=1 and -tags kerberos", name)
}

// primaryCacheFile picks from a folder of caches. After a second colon, the place is one of its files.
func primaryCacheFile(place string) string {
	if file, isFile := strings.CutPrefix(place, ":"); isFile {
		return file
	}
	primary, _ := os.ReadFile(filepath.Join(place, "primary")) // without it, the usual name holds
	return filepath.Join(place, cmp.Or(strings.TrimSpace(string(primary)), "tkt"))
}

func keytabFile(name string) string {
	return strings.TrimPrefix(strings.TrimPrefix(name, "FILE:"), "WRFILE:")
}
