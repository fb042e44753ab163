package hiveload

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/hivebridge/hivebridge/ddlgen"
	"github.com/hivebridge/hivebridge/hivesql"
	"github.com/hivebridge/hivebridge/internal/errkind"
	"github.com/hivebridge/hivebridge/internal/folder"
	"github.com/hivebridge/hivebridge/internal/hivetype"
	"github.com/hivebridge/hivebridge/transfer"
	"github.com/hivebridge/hivebridge/transfer/hivetext"
)

// A request is what the caller wants to overwrite, and with which fields.
type request struct {
	table     string
	partition hivesql.Partition
	fields    []string // nil for the table's own columns
}

// A plan says how the fields of a request go into a table that is fit to be overwritten.
type plan struct {
	request
	definition *ddlgen.Table
	location   string           // of the table, or of the partition if that exists
	columns    []hivesql.Column // in the order of the fields
	fieldFor   []int            // the field that fills each of the table's columns

	values         []partitionValue
	isNewPartition bool

	// The target as SQL. Without a partition, spec and where are empty.
	quotedTable string
	spec        string // the PARTITION clause
	where       string // a WHERE clause for the same rows

	// For a table that is itself text, each row is encoded on trial into line.
	textEncoder *hivetext.Encoder
	line        []byte
}

// readPlan asks Hive for the table and the partition, and plans the load.
func readPlan(ctx context.Context, hive ddlgen.Hive, req request) (*plan, error) {
	table, err := ddlgen.Describe(ctx, hive, req.table)
	if err != nil {
		return nil, err
	}
	p, err := newPlan(req, table)
	if err != nil || len(req.partition) == 0 {
		return p, err
	}

	if err := p.checkSpelling(ctx, hive); err != nil {
		return nil, err
	}
	existing, err := ddlgen.DescribePartition(ctx, hive, req.table, req.partition)
	if err != nil {
		return nil, err
	}
	return p, p.usePartition(existing)
}

func newPlan(req request, table *ddlgen.Table) (*plan, error) {
	if err := checkStorage(table); err != nil {
		return nil, err
	}
	p := &plan{request: req, definition: table, location: table.Location}
	if err := p.choosePartition(); err != nil {
		return nil, err
	}
	if err := p.matchColumns(); err != nil {
		return nil, err
	}
	if table.Text == nil {
		return p, nil
	}

	var err error
	p.textEncoder, err = hivetext.NewEncoder(*table.Text, p.columns)
	return p, err
}

func (p *plan) matchColumns() error {
	const noField = -1
	columns := p.definition.Columns
	schema := hivetype.Schema(columns)
	fields := p.fields
	if fields == nil {
		fields = schema.Names()
	}

	p.fieldFor = slices.Repeat([]int{noField}, len(columns))
	for field, name := range fields {
		i, err := schema.Index(name)
		if err != nil {
			return err
		}
		if p.fieldFor[i] != noField {
			return errkind.Errorf(transfer.ErrSchemaMismatch, "column %s is given twice", name)
		}
		p.columns = append(p.columns, columns[i])
		p.fieldFor[i] = field
	}

	if i := slices.Index(p.fieldFor, noField); i >= 0 {
		return errkind.Errorf(transfer.ErrSchemaMismatch, "column %s gets no value", columns[i].Name)
	}
	return nil
}

// usePartition takes the partition as it is now, or nil if there is none yet.
// It refuses one that an ALTER TABLE without CASCADE has left behind, whose new columns would read as NULL.
func (p *plan) usePartition(existing *ddlgen.Table) error {
	if existing == nil {
		p.isNewPartition = true
		return nil
	}
	p.location = existing.Location

	readsByName := p.definition.StoredAs == ddlgen.Parquet || p.definition.StoredAs == ddlgen.Avro
	sameColumn := func(a, b hivesql.Column) bool {
		return a.Type == b.Type && (a.Name == b.Name || !readsByName)
	}
	if !slices.EqualFunc(existing.Columns, p.definition.Columns, sameColumn) {
		return errkind.Errorf(transfer.ErrSchemaMismatch,
			"partition %v has older columns than its table: drop it, or repeat the table's ALTER for it", p.partition)
	}
	return nil
}

// checkApart refuses to overwrite the very file or folder that is being loaded.
func (p *plan) checkApart(path string) error {
	location, isLocal := strings.CutPrefix(p.location, "file:")
	if isLocal && (folder.Contains(location, path) || folder.Contains(path, location)) {
		return fmt.Errorf("its location is %s, so overwriting it would delete the files in %s", p.location, path)
	}
	return nil
}

// checkSame refuses a later plan under which the values that p has checked might not fit.
func (p *plan) checkSame(later *plan) error {
	sameColumn := func(a, b hivesql.Column) bool { return a.Name == b.Name && a.Type == b.Type }
	same := slices.EqualFunc(p.definition.Columns, later.definition.Columns, sameColumn) &&
		p.definition.StoredAs == later.definition.StoredAs &&
		p.definition.Location == later.definition.Location &&
		reflect.DeepEqual(p.definition.Text, later.definition.Text)
	if !same {
		return errkind.Errorf(transfer.ErrSchemaMismatch,
			"the table was altered after the rows were checked, so nothing was overwritten: run the load again")
	}
	return nil
}

// fieldName is the name of a field's column in the staging table.
func fieldName(field int) string { return fmt.Sprint("f", field) }

// stagingTable defines the temporary table that Hive reads the files through.
func (p *plan) stagingTable(name string, format hivetext.Format) ddlgen.Table {
	table := ddlgen.Table{Name: name, Kind: ddlgen.Temporary, Text: &format}
	for field, column := range p.columns {
		table.Columns = append(table.Columns, hivesql.Column{Name: fieldName(field), Type: column.Type})
	}
	return table
}

func (p *plan) overwriteSQL(stagingTable string) string {
	var fields []string
	for _, field := range p.fieldFor {
		fields = append(fields, fieldName(field))
	}
	return fmt.Sprintf("INSERT OVERWRITE TABLE %s %s SELECT %s FROM %s",
		p.quotedTable, p.spec, strings.Join(fields, ", "), stagingTable)
}

func (p *plan) isTransactional() bool {
	return strings.EqualFold(p.definition.Properties["transactional"], "true")
}

// emptySQL empties a transactional target. DELETE needs fewer rights, but an insert-only table refuses it.
func (p *plan) emptySQL() string {
	if strings.EqualFold(p.definition.Properties["transactional_properties"], "insert_only") {
		return "TRUNCATE TABLE " + p.quotedTable + " " + p.spec
	}
	return "DELETE FROM " + p.quotedTable + p.where
}
