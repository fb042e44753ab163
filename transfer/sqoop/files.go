package sqoop

import (
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/hivebridge/hivebridge/hivesql"
	"github.com/hivebridge/hivebridge/internal/hivetype"
	"github.com/hivebridge/hivebridge/transfer"
	"github.com/hivebridge/hivebridge/transfer/hdfsdir"
	"github.com/hivebridge/hivebridge/transfer/hivetext"
)

// Files is the rows of an export, and a transfer.Source.
type Files struct {
	transfer.Source
	// Place is where the first of the export's paths lies. All lie on that file system.
	Place hdfsdir.Place
	// Matches are the files and folders that the paths stand for, and Names the data files among and in those.
	Matches []string
	Names   []string
}

// OpenFiles reads the export's paths as rows of a schema, which [Export.OpenTarget] gives.
func (e *Export) OpenFiles(ctx context.Context, locator *hdfsdir.Locator, schema transfer.Schema) (*Files, error) {
	files := &Files{Matches: []string{}}
	for _, pattern := range e.Paths {
		if err := files.add(ctx, locator, pattern, len(e.Paths) > 1); err != nil {
			return nil, err
		}
	}
	slices.Sort(files.Matches)
	files.Matches = slices.Compact(files.Matches)

	text := hivetext.Files{
		FS:     files.Place.FS,
		Paths:  files.Matches,
		Format: hivetext.Format{Delimiter: e.Delimiter, Escape: e.Escape, Null: new("")}, // IsNull takes Null's place
		RowEnd: e.RowEnd,
		IsNull: func(column int, field string) (bool, error) { return e.isNull(schema[column].Kind, field) },
	}
	for _, column := range schema {
		text.Columns = append(text.Columns, hivesql.Column{Name: column.Name})
	}
	src, err := hivetext.NewSource(ctx, text, nil)
	if err != nil {
		return nil, err
	}

	files.Names = src.Paths()
	files.Source = transfer.Map(src, schema, decodeBinaryColumns(schema))
	return files, nil
}

// add expands one path. If it is one of several, a shell may have made it of a glob.
func (f *Files) add(ctx context.Context, locator *hdfsdir.Locator, pattern string, oneOfSeveral bool) error {
	place, err := locator.Locate(ctx, pattern)
	if errors.Is(err, hdfsdir.ErrBadPath) {
		return usage("%w", err)
	}
	if err != nil {
		return err
	}
	if f.Place.FS == nil {
		f.Place = place
	}
	if place.FS != f.Place.FS {
		return usage("the export paths lie on different file systems")
	}

	matches, err := hivetext.Glob(place.FS, place.Path)
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("nothing on %s matches %s", place.Where(), pattern)
	}
	for _, match := range matches {
		isMarker := strings.ContainsAny(path.Base(match)[:1], "_.") // such as _SUCCESS
		if !isMarker || !oneOfSeveral {
			f.Matches = append(f.Matches, match)
		}
	}
	return err
}

var errHiveNull = errors.New(`it is \N, Hive's NULL: add --input-null-string '\\N' --input-null-non-string '\\N'`)

func (e *Export) isNull(kind transfer.Kind, field string) (bool, error) {
	marker := e.NullString
	if kind != transfer.KindString {
		if field == "" {
			return true, nil
		}
		marker = e.NullNonString
	}

	if marker != nil {
		return field == *marker, nil
	}
	if field == `\N` { // Sqoop would store this text, which is never what was meant
		return false, errHiveNull
	}
	return field == "null", nil
}

var (
	spacedHex   = regexp.MustCompile(`^[[:xdigit:]]{2}( [[:xdigit:]]{2})*$`)
	errNotBytes = errors.New(`it is neither Base64, as Hive writes bytes, nor "0a ff", as Sqoop does`)
)

func decodeBinaryColumns(schema transfer.Schema) transfer.MapFunc {
	return func(_ context.Context, dst, _ *transfer.Record) error {
		row := dst.Row()
		for i, v := range row {
			if schema[i].Kind != transfer.KindBytes || v.IsNull() {
				continue
			}
			data, err := decodeBytes(v.Text())
			if err != nil {
				return transfer.Reject(schema[i].Name, errNotBytes)
			}
			row[i] = transfer.Bytes(data)
		}
		return nil
	}
}

// decodeBytes can tell the two forms apart, since Base64 has no spaces and comes in fours.
func decodeBytes(text string) ([]byte, error) {
	if spacedHex.MatchString(text) {
		return hex.DecodeString(strings.ReplaceAll(text, " ", ""))
	}
	return hivetype.DecodeBinary(text)
}
