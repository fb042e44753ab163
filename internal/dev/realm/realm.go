// Package realm lets a test use the local stack's KDC, and keeps the user's own Kerberos settings from it.
package realm

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hivebridge/hivebridge/internal/dev/live"
	"github.com/hivebridge/hivebridge/internal/dev/stack"
)

// BriefLife is how long a ticket of the user brief lasts.
const BriefLife = 3 * time.Second

// Realm is the stack's KDC, as one test sees it.
type Realm struct {
	// Keytab has the keys of the users that [stack.KDC] lists, and of the servers.
	Keytab string

	log string
	t   *testing.T
}

// Join points the environment at the KDC, and at a ticket cache that does not exist yet.
func Join(t *testing.T) *Realm {
	t.Helper()
	servers, err := stack.Open(io.Discard)
	live.Must(t, err)
	config := servers.File(stack.KDC, "krb5.conf")
	if _, err := os.Stat(config); err != nil {
		t.Fatalf("the KDC is not running: start it with `go run ./examples/localstack up %s`", stack.Kerberos)
	}

	t.Setenv("KRB5_CONFIG", config)
	t.Setenv("KRB5CCNAME", "FILE:"+filepath.Join(t.TempDir(), "tickets"))
	t.Setenv("KRB5_CLIENT_KTNAME", "")
	return &Realm{Keytab: servers.File(stack.KDC, "keytab"), log: servers.File(stack.KDC, "server.log"), t: t}
}

// Kinit fills the ticket cache with MIT's own program.
func (r *Realm) Kinit(user string) {
	r.t.Helper()
	kinit := exec.CommandContext(r.t.Context(), "kinit", "-k", "-t", r.Keytab, user)
	if out, err := kinit.CombinedOutput(); err != nil {
		r.t.Fatalf("kinit: %v\n%s", err, out)
	}
}

// Logins counts the times that the KDC has been asked to log a user in.
func (r *Realm) Logins(user string) int {
	r.t.Helper()
	log, err := os.ReadFile(r.log)
	live.Must(r.t, err)

	// The KDC writes each line once for each of its realms.
	lines := slices.Compact(strings.Split(string(log), "\n"))
	return strings.Count(strings.Join(lines, "\n"), " "+user+"@HIVEBRIDGE.TEST for krbtgt/")
}

// WithWrongClock runs a test in which Go's clock is ahead by skew, and stands still.
func WithWrongClock(t *testing.T, skew time.Duration, test func(*testing.T)) {
	wrongTime := time.Now().Add(skew)
	synctest.Test(t, func(t *testing.T) {
		time.Sleep(time.Until(wrongTime)) // the clock starts in the year 2000, and jumps
		test(t)
	})
}
