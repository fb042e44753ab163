//go:build kerberos

package kerberos

import (
	"runtime"

	"github.com/beltran/gssapi"
)

// A systemContext is a security context in the library's memory.
type systemContext struct {
	service Principal
	*handles
}

// handles are freed when their context is collected, so that a connection has nothing to close.
type handles struct {
	library     *gssapi.Lib
	credentials *gssapi.CredId
	id          *gssapi.CtxId // nil until the first step
}

func newSystemContext(credentials *gssapi.CredId, service Principal) *systemContext {
	c := &systemContext{service: service, handles: &handles{library: credentials.Lib, credentials: credentials}}
	runtime.AddCleanup(c, (*handles).release, c.handles)
	return c
}

func (h *handles) release() {
	if h.id != nil {
		free(h.id)
	}
	free(h.credentials)
}

// use calls fn with a copy of input in the library's memory, and returns a copy of its output.
func (c *systemContext) use(input []byte, fn func(*gssapi.Buffer) (*gssapi.Buffer, error)) ([]byte, error) {
	defer runtime.KeepAlive(c)
	in, err := c.library.MakeBufferBytes(input)
	if err != nil {
		return nil, err
	}
	defer free(in)

	out, err := fn(in)
	if out == nil {
		return nil, err
	}
	defer free(out)
	return out.Bytes(), err
}

func (c *systemContext) step(reply []byte) ([]byte, error) {
	return c.use(reply, func(in *gssapi.Buffer) (*gssapi.Buffer, error) {
		service, err := importName(c.library, c.service.String())
		if err != nil {
			return nil, err
		}
		defer free(service)

		id, _, out, _, _, err := c.library.InitSecContext(c.credentials, c.id, service, c.library.GSS_MECH_KRB5,
			wantedServices, 0, c.library.GSS_C_NO_CHANNEL_BINDINGS, in)
		c.id = id // nil after a failure, when the library has deleted it
		return out, err
	})
}

func (c *systemContext) verify(reply []byte) error {
	_, err := c.step(reply)
	return err
}

func (c *systemContext) wrap(message []byte, encrypt bool) ([]byte, error) {
	return c.use(message, func(in *gssapi.Buffer) (*gssapi.Buffer, error) {
		_, out, err := c.id.Wrap(encrypt, gssapi.GSS_C_QOP_DEFAULT, in)
		return out, err
	})
}

func (c *systemContext) unwrap(token []byte) (message []byte, wasEncrypted bool, err error) {
	message, err = c.use(token, func(in *gssapi.Buffer) (out *gssapi.Buffer, err error) {
		out, wasEncrypted, _, err = c.id.Unwrap(in)
		// To the library, a message that is out of order is only worth a remark.
		if err == nil && c.library.LastStatus.Major != gssapi.GSS_S_COMPLETE {
			err = errBadToken
		}
		return out, err
	})
	return message, wasEncrypted, err
}
