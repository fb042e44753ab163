// Package protocol is what passes between a run and its tasks.
//
// A task gets a [Spec] in a file, and its input as lines of text. It writes lines of text too.
// Their first field says what each is: a row for the target, or a [Note] for the run.
package protocol

import (
	"errors"
	"fmt"

	"github.com/hivebridge/hivebridge/ddlgen"
	"github.com/hivebridge/hivebridge/hivesql"
	"github.com/hivebridge/hivebridge/transfer/internal/load/plan"
)

// version changes with the protocol. The Program option can name a binary that was built with another release.
const version = 1

// A Spec tells a task what it reads and writes.
type Spec struct {
	// Input is the columns that Hive sends. For the lines of a folder, they are [LineColumns].
	Input []hivesql.Column
	// Origin names the column of a query that says where each row came from, if one does.
	Origin string
	// Folder is the path of a folder of lines, and Names the files to read in it. No names stand for all.
	Folder string
	Names  []string

	Request plan.Request
	Table   *ddlgen.Table
	// Zone is the server's time zone, and Changed has the times that trials have shown it to change.
	Zone    string
	Changed map[Time]bool

	MaxRejects int64
}

// A Time is a date or a timestamp.
type Time struct {
	Type hivesql.Type
	Text string
}

// LineColumns are what Hive sends for each line of a folder.
var LineColumns = []hivesql.Column{
	{Name: "file", Type: "string"},
	{Name: "offset", Type: "bigint"},
	{Name: "line", Type: "string"},
}

// A specFile is a Spec on its way.
type specFile struct {
	Version int
	Spec    Spec
	// NullIsEmpty stands for a pointer to "", which gob would turn into nil.
	NullIsEmpty bool
}

// Encode returns the contents of the spec's file.
func (s Spec) Encode() ([]byte, error) {
	text := s.Table.Text
	file := specFile{Version: version, Spec: s}
	file.NullIsEmpty = text != nil && text.Null != nil && *text.Null == ""
	return encode(file)
}

// DecodeSpec is the reverse of Encode.
func DecodeSpec(data []byte) (Spec, error) {
	file, err := decode[specFile](data)
	if err != nil {
		return Spec{}, err
	}
	if file.Version != version {
		return Spec{}, fmt.Errorf("the run speaks version %d and this program version %d: "+
			"build both with one release of hivebridge", file.Version, version)
	}

	table := file.Spec.Table
	if table == nil || (file.NullIsEmpty && table.Text == nil) {
		return Spec{}, errors.New("the task's spec is damaged: it does not describe its table")
	}
	if file.NullIsEmpty {
		table.Text.Null = new("")
	}
	return file.Spec, nil
}
