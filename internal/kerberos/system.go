//go:build kerberos

package kerberos

import (
	"context"
	"errors"
	"fmt"
	"runtime"

	"github.com/beltran/gssapi"

	"github.com/hivebridge/hivebridge/internal/ctxio"
)

// system is the mechanism of the system's GSSAPI library, which can read every kind of ticket cache.
// Its calls take no context, so one that waits for a KDC is left to finish in the background.
type system struct {
	wanted string // the user's principal, or empty for the cache's
}

func systemMechanism(principal string) mechanism { return &system{wanted: principal} }

func (s *system) name(ctx context.Context) (string, error) {
	return ctxio.Call(ctx, func() (string, error) {
		defer stayOnThread()()
		credentials, err := s.credentials()
		if err != nil {
			return "", err
		}
		defer free(credentials)

		name, _, _, mechanisms, err := credentials.InquireCred(credentials)
		if err != nil {
			return "", withKinitHint(err)
		}
		defer free(name)
		defer free(mechanisms)
		return name.String(), nil
	})
}

func (s *system) start(ctx context.Context, service Principal) (securityContext, []byte, error) {
	type outcome struct {
		secured *systemContext
		token   []byte
	}
	started, err := ctxio.Call(ctx, func() (outcome, error) {
		defer stayOnThread()()
		credentials, err := s.credentials()
		if err != nil {
			return outcome{}, err
		}

		secured := newSystemContext(credentials, service)
		token, err := secured.step(nil)
		if !errors.Is(err, gssapi.ErrContinueNeeded) {
			return outcome{}, withKinitHint(err)
		}
		return outcome{secured: secured, token: token}, nil
	})
	return started.secured, started.token, err
}

// credentials loads the library each time, since a gssapi.Lib is not safe to share. The system loads it only once.
func (s *system) credentials() (*gssapi.CredId, error) {
	library, err := gssapi.Load(&gssapi.Options{})
	if err != nil {
		return nil, fmt.Errorf("loading libgssapi_krb5.so, which comes with Kerberos's development package: %w", err)
	}

	name := library.GSS_C_NO_NAME()
	if s.wanted != "" {
		name, err = importName(library, s.wanted)
		if err != nil {
			return nil, err
		}
		defer free(name)
	}
	onlyKerberos, err := library.MakeOIDSet(library.GSS_MECH_KRB5)
	if err != nil {
		return nil, err
	}
	defer free(onlyKerberos)

	credentials, mechanisms, _, err := library.AcquireCred(name, 0, onlyKerberos, gssapi.GSS_C_INITIATE)
	if err != nil {
		return nil, withKinitHint(err)
	}
	free(mechanisms)
	return credentials, nil
}

func importName(library *gssapi.Lib, principal string) (*gssapi.Name, error) {
	text, err := library.MakeBufferString(principal)
	if err != nil {
		return nil, err
	}
	defer free(text)
	return text.Name(library.GSS_KRB5_NT_PRINCIPAL_NAME)
}

// stayOnThread keeps a goroutine on its thread until the result is called. The library keeps its messages by thread.
func stayOnThread() (leave func()) {
	runtime.LockOSThread()
	return runtime.UnlockOSThread
}

// withKinitHint asks for the error's text at once, while the thread still has it.
func withKinitHint(err error) error { return fmt.Errorf("%s (has kinit been run?)", fmt.Sprint(err)) }

func free(resource interface{ Release() error }) { _ = resource.Release() }
