package rejectfile

import (
	"encoding/base64"
	"encoding/json"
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
