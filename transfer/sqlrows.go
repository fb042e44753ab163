package transfer

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"math/big"
	"strconv"
	"strings"
	"time"
)

// FromRows returns the rows of a database/sql query as a source, which takes over closing them.
//
// The context of the query, not that of Read, interrupts a wait for the server. The rows hold a connection
// until they end, so a sink on the same pool needs a second one.
//
// MySQL prints only six digits of a FLOAT unless the query is prepared: use [sql.DB.PrepareContext].
// BIT and BIGINT UNSIGNED arrive as decimals.
func FromRows(rows *sql.Rows) (Source, error) {
	types, err := rows.ColumnTypes()
	if err != nil {
		return nil, errors.Join(err, rows.Close())
	}
	s := &sqlSource{rows: rows, row: make(Row, len(types))}
	for i, t := range types {
		name := strings.ToUpper(t.DatabaseTypeName())
		column := Column{Name: t.Name(), Kind: sqlKind(name)}
		if precision, scale, ok := t.DecimalSize(); ok && column.Kind == KindDecimal {
			column.Precision, column.Scale = int(precision), int(scale)
		}
		s.schema = append(s.schema, column)
		s.cells = append(s.cells, &sqlCell{value: &s.row[i], kind: column.Kind, bit: name == "BIT"})
	}
	return s, nil
}

func sqlKind(name string) Kind {
	if name == "UNSIGNED BIGINT" {
		return KindDecimal
	}
	switch strings.TrimPrefix(name, "UNSIGNED ") {
	case "BOOL", "BOOLEAN":
		return KindBool
	case "TINYINT", "SMALLINT", "MEDIUMINT", "INT", "INTEGER", "BIGINT", "YEAR", "INT2", "INT4", "INT8":
		return KindInt
	case "FLOAT", "DOUBLE", "REAL", "FLOAT4", "FLOAT8":
		return KindFloat
	case "DECIMAL", "NUMERIC", "BIT":
		return KindDecimal
	case "BINARY", "VARBINARY", "TINYBLOB", "BLOB", "MEDIUMBLOB", "LONGBLOB", "GEOMETRY", "VECTOR", "BYTEA":
		return KindBytes
	case "DATE":
		return KindDate
	case "DATETIME", "TIMESTAMP":
		return KindTimestamp
	}
	return KindString
}

type sqlSource struct {
	rows   *sql.Rows
	schema Schema
	row    Row
	cells  []any // each a *sqlCell, in the form that Scan takes
	count  int64
	err    error
}

func (s *sqlSource) Schema() Schema { return s.schema }

func (s *sqlSource) Close() error {
	if s.err == nil {
		s.err = errors.New("transfer: the source is closed") // or Next would make it look complete
	}
	return s.rows.Close()
}

func (s *sqlSource) Read(ctx context.Context, b *Batch) error {
	if s.err != nil {
		return s.err
	}
	s.err = b.Fill(ctx, func() error {
		if !s.rows.Next() {
			if err := s.rows.Err(); err != nil {
				return fmt.Errorf("the query failed after %d rows: %w", s.count, err)
			}
			return io.EOF
		}
		s.count++
		if err := s.rows.Scan(s.cells...); err != nil {
			return fmt.Errorf("row %d: %w", s.count, err)
		}
		b.Add(Origin{Line: s.count}, s.row)
		return nil
	})
	return s.err
}

type sqlCell struct {
	value *Value
	kind  Kind
	bit   bool
}

// Scan implements sql.Scanner.
func (c *sqlCell) Scan(src any) (err error) {
	var v Value
	switch x := src.(type) {
	case nil:
	case bool:
		v = Bool(x)
	case int64:
		if v = Int(x); c.kind == KindDecimal {
			v = Decimal(v.Text())
		}
	case uint64:
		v = Decimal(strconv.FormatUint(x, 10))
	case float32: // by its digits: widening 0.1 would give 0.10000000149
		v, err = c.fromText(strconv.FormatFloat(float64(x), 'g', -1, 32))
	case float64:
		v = Float(x)
	case time.Time:
		v, err = c.fromTime(x)
	case string:
		v, err = c.fromText(x)
	case []byte:
		if c.bit {
			v = Decimal(new(big.Int).SetBytes(x).String())
		} else {
			v, err = c.fromText(string(x))
		}
	default:
		err = fmt.Errorf("the driver gave a %T", src)
	}
	*c.value = v
	return err
}

func (c *sqlCell) fromText(text string) (Value, error) {
	switch c.kind {
	case KindBool:
		b, err := String(text).Bool()
		return Bool(b), err
	case KindInt:
		n, err := String(text).Int64()
		return Int(n), err
	case KindFloat:
		f, err := strconv.ParseFloat(text, 64)
		return Float(f), err
	default:
		return Value{kind: c.kind, text: text}, nil
	}
}

func (c *sqlCell) fromTime(t time.Time) (Value, error) {
	switch {
	case t.IsZero():
		return Value{}, errors.New("the driver gives 0000-00-00 and 0001-01-01 as the same time: connect without parseTime")
	case c.kind == KindDate:
		return DateOf(t), nil
	case c.kind == KindTimestamp:
		return TimestampOf(t), nil
	}
	return String(t.Format(time.RFC3339Nano)), nil // a type with a zone keeps it
}
