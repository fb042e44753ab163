package cli

import (
	"bytes"
	"errors"
	"fmt"
	"os"

	"github.com/hivebridge/hivebridge/hivesql"
	"github.com/hivebridge/hivebridge/internal/ctxio"
	"github.com/hivebridge/hivebridge/internal/usertext"
)

type templateOptions struct {
	raw      []string // each is name=value
	encoding string
}

// UseTemplate adds the options of a program that reads a template from a file.
func (c *Command) UseTemplate() {
	c.StringArrayVar(&c.raw, "raw", nil, "fill a placeholder with trusted SQL, as `name=value`")
	c.StringVar(&c.encoding, "encoding", "utf-8", "the file's `encoding`, such as gbk")
}

// ReadTemplate reads a file in the encoding of --encoding.
func (c *Command) ReadTemplate(file string) (string, error) {
	data, err := c.readFile(file)
	if err != nil {
		return "", err
	}
	text, err := usertext.Decode(data, c.encoding)
	if err != nil {
		return "", fmt.Errorf("%s: %w", file, err)
	}
	return text, c.checkUnusedParams([]byte(text))
}

// checkUnusedParams finds an option that was typed with one dash. It would pass for a parameter, and be ignored.
func (c *Command) checkUnusedParams(template []byte) error {
	for name := range c.Params {
		if bytes.Contains(template, []byte("$"+name)) {
			continue
		}
		if name == "hiveconf" || name == "hivevar" {
			return Usage("-%s is an option of the hive program: "+
				"end the Hive URL with ?setting=value#variable=value", name)
		}
		if name == "dryrun" || c.Lookup(name) != nil {
			return Usage("write the option -%s with two dashes", name)
		}
	}
	return nil
}

// WarnOfLocalPaths tells of the statements that meant this machine's disk under the hive program.
func (c *Command) WarnOfLocalPaths(file string, script ...hivesql.Statement) {
	for _, s := range script {
		if s.UsesLocalPath() {
			c.Note("warning: %s: line %d: a local path now means the disk of the HiveServer2 host", file, s.Line)
		}
	}
}

// readFile reads a small file, or stdin for "-". It ends with Ctrl-C or --timeout, even on a pipe.
func (c *Command) readFile(name string) ([]byte, error) {
	ctx, release := c.context()
	defer release()

	data, err := ctxio.Call(ctx, func() ([]byte, error) {
		if name == "-" {
			return usertext.ReadBytes(os.Stdin)
		}
		file, err := os.Open(name)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		return usertext.ReadBytes(file)
	})
	if _, namesFile := errors.AsType[*os.PathError](err); err != nil && !namesFile {
		return nil, withCause(ctx, fmt.Errorf("reading %s: %w", name, err))
	}
	return data, err
}
