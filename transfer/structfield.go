package transfer

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// A field is one column's place in a struct.
type field struct {
	name   string // in Go
	column string
	index  []int
	codec
}

// A direction says which half of a codec is needed.
type direction int

const (
	toColumn direction = iota
	fromColumn
)

func fieldsOf(t reflect.Type, need direction) ([]field, error) {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if t.Kind() != reflect.Struct {
		return nil, fmt.Errorf("transfer: %v is not a struct", t)
	}

	fields, err := appendFields(nil, t, nil, need)
	if err != nil {
		return nil, fmt.Errorf("transfer: %v: %w", t, err)
	}
	if len(fields) == 0 {
		return nil, fmt.Errorf("transfer: %v has no exported field", t)
	}
	for i, f := range fields {
		for _, earlier := range fields[:i] {
			if earlier.column == f.column {
				return nil, fmt.Errorf("transfer: %v: fields %s and %s are both column %q",
					t, earlier.name, f.name, f.column)
			}
		}
	}
	return fields, nil
}

// maxEmbedding stops a struct that embeds a pointer to itself.
const maxEmbedding = 32

func appendFields(fields []field, t reflect.Type, path []int, need direction) ([]field, error) {
	if len(path) > maxEmbedding {
		return nil, fmt.Errorf("%v embeds itself", t)
	}
	for i := range t.NumField() {
		f := t.Field(i)
		column, option, _ := strings.Cut(f.Tag.Get("db"), ",")
		index := append(slices.Clone(path), i)

		var err error
		embedded := embeddedStruct(f)
		switch {
		case column == "-":
			continue
		case embedded != nil && column == "":
			if f.Type.Kind() == reflect.Pointer && !f.IsExported() && need == fromColumn {
				return nil, fmt.Errorf("the embedded pointer %s is not exported, so it cannot be set", f.Name)
			}
			fields, err = appendFields(fields, embedded, index, need)
		case f.IsExported():
			fields, err = appendField(fields, f, index, column, option, need)
		}
		if err != nil {
			return nil, err
		}
	}
	return fields, nil
}

// embeddedStruct returns the struct whose fields f stands for, or nil if f is one column.
func embeddedStruct(f reflect.StructField) reflect.Type {
	t := f.Type
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if !f.Anonymous || t.Kind() != reflect.Struct {
		return nil
	}
	if c := codecFor(t); c.encode != nil || c.decode != nil {
		return nil
	}
	return t
}

func appendField(
	fields []field, f reflect.StructField, index []int, column, option string, need direction,
) ([]field, error) {
	c := codecFor(f.Type)
	if (need == toColumn && c.encode == nil) || (need == fromColumn && c.decode == nil) {
		return nil, fmt.Errorf("field %s has the type %v, which no column holds: tag it `db:\"-\"`", f.Name, f.Type)
	}

	switch option {
	case "decimal":
		c = c.as(KindDecimal, asDecimal)
	case "date":
		c = c.as(KindDate, asDate)
	case "":
	default:
		return nil, fmt.Errorf("field %s has the option %q, which is neither decimal nor date", f.Name, option)
	}

	if column == "" {
		column = f.Name
	}
	return append(fields, field{name: f.Name, column: column, index: index, codec: c}), nil
}
