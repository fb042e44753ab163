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

func ExampleNewScript() {
	const text = `SET hivevar:table=log_${month};
SELECT pv FROM ${table} WHERE shop = '{$shop}'`

	script, err := hivesql.NewScript("report.hql", text, &hivesql.ScriptOptions{
		Values:    []hivesql.Values{hivesql.Params{"shop": "Baker's"}},
		Variables: map[string]string{"month": "201301"},
		Settings:  map[string]string{"tez.queue.name": "etl"},
	})
	if err != nil {
		log.Fatal(err)
	}

	statements, err := script.Preview(nil)
	if err != nil {
		log.Fatal(err)
	}
	for _, s := range statements {
		fmt.Println(s.SQL)
	}
	// Output:
	// SET tez.queue.name=etl
	// SET hivevar:table=log_201301
	// SELECT pv FROM log_201301 WHERE shop = 'Baker\'s'
}

func ExampleScript_Preview() {
	script, err := hivesql.NewScript("report.hql", "USE sales;\nSELECT '${day}'", nil)
	if err != nil {
		log.Fatal(err)
	}
	_, err = script.Preview(nil)
	fmt.Println(err)
	// Output: report.hql: line 2: nothing sets ${day}: give it in the Variables option
}

func ExampleScript_RenderMySQL() {
	opts := &hivesql.ScriptOptions{Variables: map[string]string{"day": "2013-01-01"}}
	script, err := hivesql.NewScript("export", "SELECT * FROM daily WHERE dt = '${day}'", opts)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(script.RenderMySQL("DELETE FROM daily WHERE dt = '${day}'"))
	// Output: DELETE FROM daily WHERE dt = '2013-01-01' <nil>
}
