package kerberos

import (
	"errors"
	"fmt"
	"time"

	"github.com/jcmturner/gokrb5/v8/iana/errorcode"
	"github.com/jcmturner/gokrb5/v8/messages"

	"github.com/hivebridge/hivebridge/internal/errkind"
)

// maxSkew is how far apart two clocks may be, by the default of every KDC and of Java.
const maxSkew = 5 * time.Minute

// explain turns a KDC's refusal into its cause, and what to do. Other errors stay as they are.
func explain(err error, user, service Principal) error {
	refusal, isRefusal := errors.AsType[messages.KRBError](err)
	if !isRefusal {
		return err
	}

	switch refusal.ErrorCode {
	case errorcode.KDC_ERR_C_PRINCIPAL_UNKNOWN:
		return fmt.Errorf("the KDC does not know the principal %s", user)
	case errorcode.KDC_ERR_S_PRINCIPAL_UNKNOWN:
		return unknownServiceError(service)
	case errorcode.KDC_ERR_CLIENT_REVOKED, errorcode.KDC_ERR_NAME_EXP:
		return fmt.Errorf("the account of %s is locked or has expired", user)
	case errorcode.KDC_ERR_KEY_EXPIRED:
		return fmt.Errorf("the password of %s has expired: change it, and make a new keytab", user)
	case errorcode.KDC_ERR_ETYPE_NOSUPP:
		return fmt.Errorf("the KDC has no type of key that suits both %s and %s: give them AES keys", user, service)
	}

	// A wrong clock shows as one of several codes.
	if refusal.ErrorCode == errorcode.KRB_AP_ERR_SKEW || isSkewed(refusal.STime) {
		return skewError(refusal.STime)
	}
	switch refusal.ErrorCode {
	case errorcode.KDC_ERR_PREAUTH_FAILED:
		return staleKeyError(user)
	case errorcode.KRB_AP_ERR_TKT_EXPIRED:
		return fmt.Errorf("the ticket of %s has expired: run kinit, or give a keytab", user)
	}
	return fmt.Errorf("the KDC refused %s a ticket for %s: %s", user, service, describe(refusal))
}

func describe(refusal messages.KRBError) string {
	if refusal.EText == "" {
		return errorcode.Lookup(refusal.ErrorCode)
	}
	return fmt.Sprintf("%s: %q", errorcode.Lookup(refusal.ErrorCode), refusal.EText)
}

func unknownServiceError(service Principal) error {
	if service.Primary() == ticketGranter {
		return fmt.Errorf("the KDC of %s knows no way to the realm %s: check the realm of the server's principal",
			service.Realm, service.instance())
	}
	return fmt.Errorf("the KDC does not know the server's principal, %s: check it, and the host's name", service)
}

// errStaleKey marks the failure that locks an account if it is repeated.
var errStaleKey = errors.New("the key is wrong")

func staleKeyError(user Principal) error {
	return errkind.Errorf(errStaleKey,
		"the keytab's key for %s is not the one that the KDC has: make a new keytab", user)
}

func isSkewed(kdcTime time.Time) bool { return time.Since(kdcTime).Abs() > maxSkew }

func skewError(kdcTime time.Time) error {
	skew := time.Since(kdcTime)
	direction := "ahead of"
	if skew < 0 {
		direction = "behind"
	}
	return fmt.Errorf("the clock skew is too great: this machine's clock is %v %s the KDC's",
		skew.Abs().Round(time.Second), direction)
}
