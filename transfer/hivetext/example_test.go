package hivetext_test

import (
	"context"
	"fmt"
	"log"
	"testing/fstest"

	"github.com/hivebridge/hivebridge/hivesql"
	"github.com/hivebridge/hivebridge/transfer"
	"github.com/hivebridge/hivebridge/transfer/hivetext"
	"github.com/hivebridge/hivebridge/transfer/transfertest"
)

func ExampleNewSource() {
	ctx := context.Background()
	src, err := hivetext.NewSource(ctx, hivetext.Files{
		FS: fstest.MapFS{ // or os.DirFS, or an HDFS folder
			"dt=2014-12-10/000000_0": {Data: []byte("north|7\n")},
			"dt=2014-12-11/000000_0": {Data: []byte("north|12\nsouth|\\N\n")},
		},
		Columns:       []hivesql.Column{{Name: "shop"}, {Name: "pv", Type: "bigint"}},
		PartitionedBy: []hivesql.Column{{Name: "dt", Type: "date"}},
		Format:        hivetext.Format{Delimiter: "|"},
	}, &hivesql.Selection{Partition: hivesql.Partition{"dt": "2014-12-11"}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(transfertest.Collect(ctx, src))
	// Output: [[north 12 2014-12-11] [south NULL 2014-12-11]] <nil>
}

func ExampleEncoder() {
	for _, format := range []hivetext.Format{{Delimiter: "|", Escape: `\`}, {Delimiter: "|"}} {
		encoder, err := hivetext.NewEncoder(format, []hivesql.Column{{Name: "note"}, {Name: "pv"}})
		if err != nil {
			log.Fatal(err)
		}
		line, err := encoder.Append(nil, transfer.Row{transfer.String("a|b"), transfer.Null()})
		fmt.Printf("%q %v\n", line, err != nil)
	}
	// Output:
	// "a\\|b|\\N\n" false
	// "" true
}
