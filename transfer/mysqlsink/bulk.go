package mysqlsink

import (
	"context"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"

	"github.com/go-sql-driver/mysql"

	"github.com/hivebridge/hivebridge/transfer"
	"github.com/hivebridge/hivebridge/transfer/mysqlsink/internal/fault"
	"github.com/hivebridge/hivebridge/transfer/mysqlsink/internal/table"
)

// errBulkEnded means that the server refused a row outright, at which the driver closes the connection.
var errBulkEnded = errors.New("a row has ended LOAD DATA, so from there on rows go in prepared statements")

// sendsInBulk reports whether the records go by LOAD DATA.
// They do not while a bad row is being looked for, since a prepared statement gives the better reason.
func (l *load) sendsInBulk(records []record) bool {
	haveLines := len(records) > 0 && records[0].line != nil
	return haveLines && l.window.suspects == 0 && !l.mustProbe()
}

// loadData sends records with LOAD DATA LOCAL, which reports even a lost row only as a warning.
func (l *load) loadData(ctx context.Context, records []record) error {
	lines := make(net.Buffers, len(records))
	for i, r := range records {
		lines[i] = r.line
	}
	// The driver takes readers only through this registry.
	name := rand.Text()
	mysql.RegisterReaderHandler(name, func() io.Reader {
		return shortReader{Reader: &lines, max: l.current.statementBytes}
	})
	defer mysql.DeregisterReaderHandler(name)
	for _, variable := range l.bulk.variables {
		l.session.ClearOnClose(variable)
	}

	loaded, err := l.session.ExecOnce(ctx, l.bulk.statement(name, l.current.Quoted()))
	if fault.IsAboutRow(err) {
		return fault.TryAgain(fmt.Errorf("%w: %w", errBulkEnded, err))
	}
	if err != nil {
		return err
	}
	if err := fault.FirstWarning(ctx, l.session); err != nil {
		return err
	}
	if loaded != int64(len(records)) {
		return fmt.Errorf("LOAD DATA took %d of %d rows", loaded, len(records))
	}
	return nil
}

// A shortReader keeps packets below the server's max_allowed_packet, since the driver makes one of each Read.
type shortReader struct {
	io.Reader
	max int
}

func (r shortReader) Read(p []byte) (int, error) { return r.Reader.Read(p[:min(len(p), r.max)]) }

// A bulkFormat is how rows are written as the lines of a LOAD DATA.
type bulkFormat struct {
	inHex       []bool   // for each column, whether it goes as hexadecimal digits
	fields      []string // for each column, its name, or the variable that its text is read into
	variables   []string
	assignments []string // which turn those variables into columns
}

func newBulkFormat(columns table.Columns) bulkFormat {
	var f bulkFormat
	for i, column := range columns {
		f.inHex = append(f.inHex, column.IsBinary())

		variable := fmt.Sprint("@hivebridge", i)
		var conversion string
		switch {
		case column.IsBinary():
			conversion = "UNHEX(" + variable + ")"
		case column.Base == "bit":
			conversion = "CAST(" + variable + " AS UNSIGNED)"
		default:
			f.fields = append(f.fields, column.Quoted())
			continue
		}
		f.fields = append(f.fields, variable)
		f.variables = append(f.variables, variable)
		f.assignments = append(f.assignments, column.Quoted()+" = "+conversion)
	}
	return f
}

// statement gives the separators in hexadecimal, which reads the same under NO_BACKSLASH_ESCAPES.
func (f bulkFormat) statement(reader, quotedTable string) string {
	statement := "LOAD DATA LOCAL INFILE 'Reader::" + reader + "' INTO TABLE " + quotedTable +
		" CHARACTER SET utf8mb4 FIELDS TERMINATED BY X'09' ESCAPED BY X'5C' LINES TERMINATED BY X'0A'" +
		" (" + strings.Join(f.fields, ", ") + ")"
	if len(f.assignments) > 0 {
		statement += " SET " + strings.Join(f.assignments, ", ")
	}
	return statement
}

func (f bulkFormat) appendLine(line []byte, row transfer.Row) []byte {
	for i, v := range row {
		switch {
		case v.IsNull():
			line = append(line, `\N`...)
		case f.inHex[i]:
			line = hex.AppendEncode(line, []byte(v.Text()))
		case v.Kind() == transfer.KindString:
			line = appendEscaped(line, v.Text())
		default:
			line = v.Append(line)
		}
		line = append(line, '\t')
	}
	line[len(line)-1] = '\n'
	return line
}

// escapeLetter gives the character that stands for a byte after a backslash, or zero.
var escapeLetter = [256]byte{'\\': '\\', '\t': 't', '\n': 'n', 0: '0'}

func appendEscaped(line []byte, text string) []byte {
	for i := range len(text) {
		if letter := escapeLetter[text[i]]; letter != 0 {
			line = append(line, '\\', letter)
		} else {
			line = append(line, text[i])
		}
	}
	return line
}
