// Package kerberos logs in to a realm, and proves that to a server, without cgo.
//
// A [Login] gets tickets with a keytab or a ticket cache, and gets new ones when they run out. [Login.Start] begins a
// [Handshake] with one server. In SASL, that ends in a [Layer], which protects the messages that follow.
//
// gokrb5 gives the messages and the ciphers. Its client is not used, because that takes no context, cannot check a
// server's reply, and cannot read the includes of krb5.conf.
//
// With the build tag kerberos, the system's GSSAPI library does the work, unless a keytab is named.
package kerberos
