package rejectfile

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"io"
	"regexp"
	"slices"
	"unicode/utf8"

	"github.com/hivebridge/hivebridge/transfer"
)

type line struct {
	File   string    `json:"file,omitempty"`
	Line   int64     `json:"line"`
	Column string    `json:"column,omitempty"`
	Error  string    `json:"error"`
	Values []*string `json:"values,omitempty"`
	Raw    string    `json:"raw,omitempty"`
	Base64 bool      `json:"base64,omitempty"`
	Branch string    `json:"branch,omitempty"`
}

// lineStart matches the first keys of a line, and so tells a reject file from any other.
var lineStart = regexp.MustCompile(`^\{(?:"file":"(?:[^"\\]|\\.)*",)?"line":\d+,"(?:column|error)":`)

func writeLine(w io.Writer, bad *transfer.RowError) error {
	isBinary := func(v transfer.Value) bool { return !utf8.ValidString(v.Text()) }
	l := line{
		File:   bad.Origin.File,
		Line:   bad.Origin.Line,
		Column: bad.Column,
		Error:  bad.Err.Error(),
		Values: make([]*string, len(bad.Row)),
		Base64: !utf8.ValidString(bad.Raw) || slices.ContainsFunc(bad.Row, isBinary),
		Branch: bad.Branch,
	}

	l.Raw = l.encode(bad.Raw)
	for i, v := range bad.Row {
		if !v.IsNull() {
			l.Values[i] = new(l.encode(v.Text()))
		}
	}

	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(l)
}

func (l *line) encode(text string) string {
	if l.Base64 {
		return base64.StdEncoding.EncodeToString([]byte(text))
	}
	return text
}

func readLine(decoder *json.Decoder) (*transfer.RowError, error) {
	var l line
	if err := decoder.Decode(&l); err != nil {
		return nil, err
	}
	if l.Error == "" {
		return nil, errors.New("it has no error")
	}
	raw, err := l.decode(l.Raw)
	if err != nil {
		return nil, err
	}
	row, err := l.row()
	if err != nil {
		return nil, err
	}

	return &transfer.RowError{
		Origin: transfer.Origin{File: l.File, Line: l.Line},
		Column: l.Column,
		Row:    row,
		Raw:    raw,
		Err:    errors.New(l.Error),
		Branch: l.Branch,
	}, nil
}

func (l *line) row() (transfer.Row, error) {
	var row transfer.Row
	for _, value := range l.Values {
		if value == nil {
			row = append(row, transfer.Null())
			continue
		}
		text, err := l.decode(*value)
		if err != nil {
			return nil, err
		}
		row = append(row, transfer.String(text))
	}
	return row, nil
}

func (l *line) decode(text string) (string, error) {
	if !l.Base64 {
		return text, nil
	}
	decoded, err := base64.StdEncoding.DecodeString(text)
	return string(decoded), err
}
