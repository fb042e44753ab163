package transfer

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"reflect"

	"github.com/hivebridge/hivebridge/internal/errkind"
)

// FromStructs returns a source with a row for each struct of a sequence, which is as in [FromSeq].
// For a slice, use [Each]. T is a struct, or a pointer to one.
//
// Each exported field is a column, and so are the fields of an embedded struct. A column has its field's name,
// or the one in a `db:"name"` tag; `db:"-"` leaves a field out. The types are:
//
//   - bool, integers, floats, string, []byte and [Value];
//   - time.Time, as the wall-clock time in its own zone, or as a day with the tag `db:"name,date"`;
//   - for exact numbers, big.Int, big.Rat, or a string with the tag `db:"name,decimal"`;
//   - any driver.Valuer, and in [Structs] any sql.Scanner;
//   - for NULL, a pointer to one of these, or one of database/sql's Null types.
func FromStructs[T any](rows iter.Seq2[T, error]) Source {
	fields, err := fieldsOf(reflect.TypeFor[T](), toColumn)
	if err != nil {
		return &seqSource{schema: failedSchema(err), err: err}
	}
	schema := make(Schema, len(fields))
	for i, f := range fields {
		schema[i] = Column{Name: f.column, Kind: f.kind}
	}

	return FromSeq(schema, func(yield func(Row, error) bool) {
		row := make(Row, len(fields))
		item := new(T) // addressable, for a Valuer with a pointer receiver
		for next, err := range rows {
			clear(row)
			if err == nil {
				*item = next
				err = encodeStruct(row, reflect.ValueOf(item).Elem(), fields)
			}
			if !yield(row, err) {
				return
			}
		}
	})
}

func encodeStruct(row Row, item reflect.Value, fields []field) error {
	item = reflect.Indirect(item)
	if !item.IsValid() {
		return Reject("", errors.New("it is a nil pointer"))
	}
	for i, f := range fields {
		from, err := item.FieldByIndexErr(f.index)
		if err != nil {
			continue // it lies in an embedded pointer that is nil, and so is NULL
		}
		row[i], err = f.encode(from)
		if err != nil {
			return Reject(f.column, fmt.Errorf("field %s: %w", f.name, err))
		}
	}
	return nil
}

// Structs ranges over the rows of a source as structs, and closes it when the loop ends.
// Fields are as in [FromStructs], and find their columns as [Schema.Index] does. Other columns are ignored.
//
// The first error is the last thing yielded. A field with no column is one, before any row. So is a value
// that its field cannot hold exactly, such as NULL in an int, or 300 in a uint8: that is a [*RowError].
func Structs[T any](ctx context.Context, src Source) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		defer src.Close()
		if err := eachStruct(ctx, src, yield); err != nil {
			var none T
			yield(none, errkind.Mark(errLastOfSequence, err))
		}
	}
}

func eachStruct[T any](ctx context.Context, src Source, yield func(T, error) bool) error {
	fields, err := fieldsOf(reflect.TypeFor[T](), fromColumn)
	if err != nil {
		return err
	}
	positions := make([]int, len(fields))
	for i, f := range fields {
		positions[i], err = src.Schema().Index(f.column)
		if err != nil {
			return fmt.Errorf("field %s: %w", f.name, err)
		}
	}

	for record, err := range Records(ctx, src) {
		if err != nil {
			return err
		}
		var item T
		for i, f := range fields {
			to := allocateField(reflect.ValueOf(&item).Elem(), f.index)
			if err := f.decode(to, record.row[positions[i]]); err != nil {
				return &RowError{
					Origin: record.origin,
					Column: src.Schema()[positions[i]].Name,
					Row:    record.row,
					Schema: src.Schema(),
					Err:    fmt.Errorf("field %s: %w", f.name, err),
				}
			}
		}
		if !yield(item, nil) {
			return nil
		}
	}
	return nil
}

// allocateField returns a field, and makes the structs that nil pointers on the way to it stand for.
func allocateField(v reflect.Value, index []int) reflect.Value {
	for _, i := range index {
		if v.Kind() == reflect.Pointer {
			if v.IsNil() {
				v.Set(reflect.New(v.Type().Elem()))
			}
			v = v.Elem()
		}
		v = v.Field(i)
	}
	return v
}
