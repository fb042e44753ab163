package hivesql_test

import (
	"fmt"
	"log"

	"github.com/hivebridge/hivebridge/hivesql"
)

func ExampleRender() {
	query, err := hivesql.Render(
		`SELECT pv FROM log_{$month} WHERE shop = '{$shop}' ORDER BY {$order}`,
		hivesql.Params{"month": "201301", "shop": "Baker's"},
		hivesql.Raw{"order": "pv DESC"},
	)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(query)
	// Output: SELECT pv FROM log_201301 WHERE shop = 'Baker\'s' ORDER BY pv DESC
}

func ExampleRenderScript() {
	const script = `# the daily report
USE sales; -- it's here
SELECT 'a;b' FROM daily WHERE dt = '{$date}';`

	statements, err := hivesql.RenderScript(script, hivesql.Params{"date": "2013-01-01"})
	if err != nil {
		log.Fatal(err)
	}
	for _, s := range statements {
		fmt.Println(s.Line, s.SQL)
	}
	// Output:
	// 2 USE sales
	// 3 SELECT 'a;b' FROM daily WHERE dt = '2013-01-01'
}

func ExampleParameters() {
	fmt.Println(hivesql.Parameters("SELECT {$a},\n{$b}, {$a} -- {$c}"))
	// Output: [{a [1 2]} {b [2]}] <nil>
}
