package mysqlsink

import (
	"context"
	"crypto/rand"
	"encoding/hex"
	"fmt"
	"io"
	"net"
	"strings"

	"github.com/go-sql-driver/mysql"

	"github.com/hivebridge/hivebridge/internal/sqlscan"
	"github.com/hivebridge/hivebridge/transfer"
)

// load sends records with LOAD DATA LOCAL, which reports even a lost row only as a warning.
func (w *writer) load(ctx context.Context, records []record) error {
	var fields, assignments []string
	for i, c := range w.to.columns {
		name, variable := sqlscan.Backtick(c.name), fmt.Sprint("@hivebridge", i)
		switch {
		case w.to.inHex[i]:
			assignments, name = append(assignments, name+" = UNHEX("+variable+")"), variable
		case c.Base == "bit":
			assignments, name = append(assignments, name+" = CAST("+variable+" AS UNSIGNED)"), variable
		}
		fields = append(fields, name)
	}
	lines := make(net.Buffers, len(records))
	for i, r := range records {
		lines[i] = r.line
	}
	// The driver takes readers only through this registry.
	reader := rand.Text()
	mysql.RegisterReaderHandler(reader, func() io.Reader { return &lines })
	defer mysql.DeregisterReaderHandler(reader)
	query := "LOAD DATA LOCAL INFILE 'Reader::" + reader + "' INTO TABLE " + w.to.quoted + " CHARACTER SET utf8mb4 " +
		"FIELDS TERMINATED BY X'09' ESCAPED BY X'5C' LINES TERMINATED BY X'0A' (" + strings.Join(fields, ", ") + ")"
	if len(assignments) > 0 {
		query += " SET " + strings.Join(assignments, ", ")
	}
	result, err := w.conn.ExecContext(ctx, query)
	if err == nil {
		err = w.conn.warned(ctx)
	}
	if err != nil {
		return err
	}
	if n, _ := result.RowsAffected(); n != int64(len(records)) {
		return fmt.Errorf("LOAD DATA took %d of %d rows", n, len(records))
	}
	for _, field := range fields {
		if field[0] == '@' && err == nil {
			err = w.conn.exec(ctx, "SET "+field+" = NULL") // no row may linger in the caller's session
		}
	}
	return err
}

var escapes = [256]byte{'\\': '\\', '\t': 't', '\n': 'n', 0: '0'}

func appendLine(b []byte, row transfer.Row, inHex []bool) []byte {
	for i, v := range row {
		switch {
		case v.IsNull():
			b = append(b, `\N`...)
		case inHex[i]:
			b = hex.AppendEncode(b, []byte(v.Text()))
		case v.Kind() == transfer.KindString:
			for _, c := range []byte(v.Text()) {
				if escapes[c] != 0 {
					b, c = append(b, '\\'), escapes[c]
				}
				b = append(b, c)
			}
		default:
			b = v.Append(b)
		}
		b = append(b, '\t')
	}
	b[len(b)-1] = '\n'
	return b
}
