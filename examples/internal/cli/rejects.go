package cli

import (
	"bufio"
	"encoding/base64"
	"encoding/json"
	"os"
	"regexp"
	"unicode/utf8"

	"github.com/hivebridge/hivebridge/transfer"
)

const rejectsShown = 10

type rejects struct {
	// RejectFile is --reject-file.
	RejectFile string

	maxRejects int64
	file       *os.File // not buffered, so that a full disk fails the run before it commits
	shown      int
}

// UseRejects adds --max-rejects and --reject-file.
func (c *Command) UseRejects() {
	c.Int64Var(&c.maxRejects, "max-rejects", 0, "leave out up to `N` bad rows")
	c.StringVar(&c.RejectFile, "reject-file", "", "write the rows that were left out to this `file`, as JSON lines")
}

// AllowsRejects reports whether --max-rejects is above zero.
func (c *Command) AllowsRejects() bool { return c.maxRejects > 0 }

// openRejects empties the file even if no row is bad, so that it never shows an earlier run's.
func (c *Command) openRejects() (err error) {
	if c.RejectFile == "" || c.file != nil || c.DryRun {
		return nil
	}
	if info, err := os.Stat(c.RejectFile); err == nil && info.Mode().IsRegular() && info.Size() > 0 && !holdsRejects(c.RejectFile) {
		return Usage("%s exists, and is not a file of rejected rows", c.RejectFile)
	}
	c.file, err = os.Create(c.RejectFile)
	return err
}

var rejectStart = regexp.MustCompile(`^\{(?:"file":"(?:[^"\\]|\\.)*",)?"line":\d+,"(?:column|error)":`)

func holdsRejects(file string) bool {
	f, err := os.Open(file)
	if err != nil {
		return false
	}
	defer f.Close()
	return rejectStart.MatchReader(bufio.NewReader(f))
}

func (c *Command) reject(bad *transfer.RowError) error {
	if c.file == nil {
		if c.shown++; c.shown <= rejectsShown {
			c.Note("rejected %v", bad)
		} else if c.shown == rejectsShown+1 {
			c.Note("more rows are rejected: --reject-file keeps them all")
		}
		return nil
	}
	line := struct {
		File   string    `json:"file,omitempty"`
		Line   int64     `json:"line"`
		Column string    `json:"column,omitempty"`
		Error  string    `json:"error"`
		Values []*string `json:"values,omitempty"`
		Raw    string    `json:"raw,omitempty"`
		Base64 bool      `json:"base64,omitempty"` // of values and raw, where JSON cannot hold their bytes
	}{File: bad.Origin.File, Line: bad.Origin.Line, Column: bad.Column, Error: bad.Err.Error(), Base64: !utf8.ValidString(bad.Raw)}
	for _, v := range bad.Row {
		line.Base64 = line.Base64 || !utf8.ValidString(v.Text())
	}
	encode := func(text string) string {
		if line.Base64 {
			return base64.StdEncoding.EncodeToString([]byte(text))
		}
		return text
	}
	line.Raw, line.Values = encode(bad.Raw), make([]*string, len(bad.Row))
	for i, v := range bad.Row {
		if !v.IsNull() {
			line.Values[i] = new(encode(v.Text()))
		}
	}
	out := json.NewEncoder(c.file)
	out.SetEscapeHTML(false)
	return out.Encode(line)
}
