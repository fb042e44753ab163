//go:build integration || compat

package hs2_test

import "fmt"

// numbers is a subquery whose column n counts from 0.
func numbers(count int) string {
	return fmt.Sprintf("(SELECT posexplode(split(repeat('x,', %d), ',')) AS (n, x)) numbers", count-1)
}

// sleepPerRow is a slow expression over numbers. It uses n, or Hive would work it out only once.
func sleepPerRow(milliseconds int) string {
	return fmt.Sprintf("reflect('java.lang.Thread', 'sleep', CAST(n * 0 + %d AS bigint))", milliseconds)
}
