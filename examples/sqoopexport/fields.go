package main

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/hivebridge/hivebridge/examples/internal/cli"
	"github.com/hivebridge/hivebridge/hivesql"
	"github.com/hivebridge/hivebridge/transfer"
	"github.com/hivebridge/hivebridge/transfer/hivetext"
)

// format returns Files with all but its paths and columns.
func (j *job) format() (files hivetext.Files, err error) {
	read := func(name, text string) string {
		c, byteErr := cli.Byte("--"+name, text)
		err = cmp.Or(err, byteErr)
		return c
	}
	files.Format.Null = new("") // IsNull takes its place
	files.Format.Delimiter = read("input-fields-terminated-by", cmp.Or(j.option("input-fields-terminated-by"), j.option("fields-terminated-by"), ","))
	files.Format.Escape = strings.Trim(read("input-escaped-by", cmp.Or(j.option("input-escaped-by"), `\0`)), "\x00") // NUL turns it off
	if end := j.option("input-lines-terminated-by"); end != `\r\n` {
		files.RowEnd = strings.Trim(read("input-lines-terminated-by", end), "\r\n")
	}
	return files, err
}

// nullText reads an option as Sqoop does, as a Java string: \\N is \N.
func (j *job) nullText(name string) string {
	if text, err := strconv.Unquote(`"` + j.option(name) + `"`); err == nil {
		return text
	}
	return j.option(name)
}

var (
	errHiveNull = errors.New(`it is \N, Hive's NULL: add --input-null-string '\\N' --input-null-non-string '\\N'`)
	sqoopBytes  = regexp.MustCompile(`^[[:xdigit:]]{2}( [[:xdigit:]]{2})*$`)
)

func (j *job) source(ctx context.Context, files hivetext.Files, schema transfer.Schema) (_ transfer.Source, where string, err error) {
	if files.FS, files.Paths, where, err = j.find(ctx); err != nil {
		return nil, "", err
	}
	var nulls []string
	var given []bool
	for _, c := range schema {
		option := "input-null-non-string"
		if c.Kind == transfer.KindString {
			option = "input-null-string"
		}
		files.Columns = append(files.Columns, hivesql.Column{Name: c.Name})
		nulls, given = append(nulls, j.nullText(option)), append(given, j.Changed(option))
	}
	files.IsNull = func(i int, field string) (bool, error) {
		if field == `\N` && !given[i] {
			return false, errHiveNull
		}
		return field == nulls[i] || field == "" && schema[i].Kind != transfer.KindString, nil
	}
	src, err := hivetext.NewSource(ctx, files, nil)
	if err != nil {
		return nil, "", err
	}
	if len(src.Paths()) == 0 && !j.opts.AllowEmpty {
		return nil, "", fmt.Errorf("%s on %s has no data file: --allow-empty accepts that", strings.Join(j.dirs, " "), where)
	}
	return transfer.Map(src, schema, func(_ context.Context, dst, _ *transfer.Record) error {
		for i, v := range dst.Row() {
			if schema[i].Kind == transfer.KindBytes && !v.IsNull() {
				data, err := decodeBytes(v.Text())
				if dst.Row()[i] = transfer.Bytes(data); err != nil {
					return transfer.Reject(schema[i].Name, errors.New(`it is neither Base64, as Hive writes bytes, nor "0a ff", as Sqoop does`))
				}
			}
		}
		return nil
	}), where, nil
}

// decodeBytes can tell the two forms apart, since Base64 has no spaces and comes in fours.
func decodeBytes(text string) ([]byte, error) {
	if sqoopBytes.MatchString(text) {
		return hex.DecodeString(strings.ReplaceAll(text, " ", ""))
	}
	return base64.StdEncoding.DecodeString(text)
}
