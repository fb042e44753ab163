package ddlgen

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/hivebridge/hivebridge/hivesql"
	"github.com/hivebridge/hivebridge/internal/sqlscan"
	"github.com/hivebridge/hivebridge/transfer"
	"github.com/hivebridge/hivebridge/transfer/hivetext"
)

// Describe reads the definition of "table" or "database.table", apart from its buckets and skew.
func Describe(ctx context.Context, hive Hive, table string) (*Table, error) {
	return describe(ctx, hive, table, "")
}

// DescribePartition is [Describe] for one partition, whose columns and location can differ from its table's.
// It returns nil if the table has no such partition.
func DescribePartition(ctx context.Context, hive Hive, table string, p hivesql.Partition) (*Table, error) {
	quoted, nameErr := hivesql.QuoteTable(table)
	spec, err := p.Spec()
	if err := cmp.Or(nameErr, err); err != nil {
		return nil, err
	}
	if found, err := hive.QueryAll(ctx, "SHOW PARTITIONS "+quoted+" "+spec); len(found) == 0 {
		return nil, err
	}
	return describe(ctx, hive, table, spec)
}

func describe(ctx context.Context, hive Hive, table, spec string) (*Table, error) {
	quoted, err := hivesql.QuoteTable(table)
	if err != nil {
		return nil, err
	}
	rows, err := hive.QueryAll(ctx, "DESCRIBE FORMATTED "+quoted+" "+spec)
	if err != nil {
		return nil, err
	}
	t := parseDescription(rows)
	if len(t.Columns) == 0 {
		return nil, fmt.Errorf("the description of %s has no columns", table)
	}
	_, t.Name, _ = sqlscan.Table(strings.ToLower(table))
	return t, nil
}

// A description gathers the sections of DESCRIBE FORMATTED.
type description struct {
	Table
	section string
	facts   map[string]string // by their label, in lower case
}

func parseDescription(rows []transfer.Row) *Table {
	d := description{Table: Table{Properties: map[string]string{}, SerDeProperties: map[string]string{}}, facts: map[string]string{}}
	for _, row := range rows {
		if len(row) >= 3 {
			d.add(strings.TrimSpace(row[0].Text()), row[1].Text(), row[2].Text())
		}
	}
	t := &d.Table
	t.Columns = slices.DeleteFunc(t.Columns, func(c hivesql.Column) bool { return find(t.PartitionedBy, c.Name) >= 0 }) // Spark lists them twice
	t.Database, t.Location, t.SerDe = d.facts["database"], d.facts["location"], d.facts["serde library"]
	t.Comment, t.Handler = t.Properties["comment"]+d.facts["comment"], t.Properties["storage_handler"]
	switch kind := d.facts["table type"] + d.facts["type"]; {
	case strings.Contains(kind, "VIEW"):
		t.Kind = View
	case strings.Contains(kind, "MANAGED"):
		t.Kind = Managed
	}
	for word, storage := range map[string]Storage{"TextInputFormat": TextFile, "Orc": ORC, "Parquet": Parquet, "Avro": Avro} {
		if strings.Contains(d.facts["inputformat"], word) {
			t.StoredAs = storage
		}
	}
	if strings.HasSuffix(t.SerDe, ".LazySimpleSerDe") && t.Handler == "" {
		maps.Copy(t.SerDeProperties, t.Properties) // a table's own properties win
		if encoding := t.SerDeProperties["serialization.encoding"]; encoding != "" {
			t.Properties["serialization.encoding"] = encoding // which Text cannot express
		}
		t.Text, t.SerDe, t.SerDeProperties = new(hivetext.FormatOf(t.SerDeProperties)), "", nil
	}
	return t
}

var sparkProperty = regexp.MustCompile(`(?s)(?:^|, )([\w.]+)=`)

func (d *description) add(first, second, third string) {
	value := strings.TrimRight(third, " ") // Hive pads it
	switch label := strings.ToLower(strings.TrimSuffix(first, ":")); {
	case first == "# col_name" || first == "" && strings.TrimSpace(second) == "":
	case strings.HasPrefix(first, "# ") && strings.TrimSpace(second) == "":
		d.section = first
	case d.section == "" || d.section == "# Partition Information":
		c := hivesql.Column{Name: first, Type: hivesql.Type(strings.TrimSpace(second)), Comment: unescapeJava(value)}
		if d.section == "" {
			d.Columns = append(d.Columns, c)
		} else {
			d.PartitionedBy = append(d.PartitionedBy, c)
		}
	case label == "storage properties" || label == "table properties": // Spark's form: [a=1, b=2]
		text := strings.TrimSuffix(strings.TrimPrefix(second, "["), "]")
		for _, m := range slices.Backward(sparkProperty.FindAllStringSubmatchIndex(text, -1)) {
			d.properties(label == "table properties")[text[m[2]:m[3]]], text = text[m[1]:], text[:m[0]]
		}
	case first != "":
		d.facts[label] = strings.TrimSpace(second)
	default:
		key := strings.TrimSpace(second)
		if key == "field.delim" && value == "" {
			value = " "
		}
		d.properties(d.section != "# Storage Information")[key] = unescapeJava(value)
	}
}

func (d *description) properties(ofTable bool) map[string]string {
	if ofTable {
		return d.Properties
	}
	return d.SerDeProperties
}

var javaEscape = regexp.MustCompile(`(?:\\u[[:xdigit:]]{4})+|\\[btnfr"\\]`)

func unescapeJava(text string) string {
	return javaEscape.ReplaceAllStringFunc(text, func(escape string) string {
		if escape[1] != 'u' {
			plain, _ := strconv.Unquote(`"` + escape + `"`)
			return plain
		}
		var units []uint16
		for _, digits := range strings.Split(escape, `\u`)[1:] {
			unit, _ := strconv.ParseUint(digits, 16, 16)
			units = append(units, uint16(unit))
		}
		return string(utf16.Decode(units))
	})
}
