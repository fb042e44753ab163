package rejectfile

import (
	"encoding/json"
	"fmt"
	"io"
	"os"

	"golang.org/x/text/encoding/unicode"

	"github.com/hivebridge/hivebridge/transfer"
)

// Read returns the rows of a reject file, as audit.Options.Rejected takes them.
// The file keeps no types, so each value is text or NULL, and the rows have no Schema.
//
// After a transfer.CopyAll, give the name of a branch. The rows are then those that the source or that branch rejected.
// After a transfer.Copy, give "".
func Read(path, branch string) ([]*transfer.RowError, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()

	var rows []*transfer.RowError
	decoder := json.NewDecoder(unicode.UTF8BOM.NewDecoder().Reader(file))
	for number := 1; ; number++ {
		bad, err := readLine(decoder)
		switch {
		case err == io.EOF:
			return rows, nil
		case err != nil:
			return nil, fmt.Errorf("%s: entry %d is not a rejected row: %w", path, number, err)
		case bad.Branch == "" || bad.Branch == branch:
			rows = append(rows, bad)
		}
	}
}
