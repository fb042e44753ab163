//go:build bench && linux

package bench

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/hivebridge/hivebridge/internal/dev/live"
)

var rounds = flag.Int("rounds", 5, "how often each contender runs")

func TestMain(m *testing.M) {
	if job := os.Getenv(childVariable); job != "" {
		os.Exit(runChild(job))
	}
	os.Exit(live.BuildPrograms(m))
}

// A result is one run.
type result struct {
	cost   time.Duration // scaled up to the whole job if the run did only a sample
	peakMB float64       // of a separate process, or 0
	output string        // a checksum, on which runs with the same sample must agree
	sample int           // the size of the sample, or 0 for the whole job
}

// A contender is one way to do a job.
type contender struct {
	name string
	run  func() result
}

// race runs our contenders and their peers, and prints the median of each and how they compare.
func race(b *testing.B, ours, peers []contender) {
	contenders := slices.Concat(ours, peers)
	results := runRounds(b, contenders)

	fmt.Printf("\n%s\n", b.Name())
	for i, c := range contenders {
		runs := results[i]
		seconds := median(func(round int) float64 { return runs[round].cost.Seconds() })
		fmt.Printf("  %-28s %8.2f s", c.name, seconds)

		if runs[0].peakMB > 0 {
			peakMB := median(func(round int) float64 { return runs[round].peakMB })
			fmt.Printf(" %5.0f MB", peakMB)
		}
		isPeer := i >= len(ours)
		if isPeer {
			for j, our := range ours {
				fmt.Printf("   %s is %.2f times as fast", our.name, speedup(results[j], runs))
			}
		}
		fmt.Println()
	}
}

// runRounds runs the contenders in turn, round after round, and checks that their outputs agree.
// It returns the results by contender, and then by round.
func runRounds(b *testing.B, contenders []contender) [][]result {
	results := make([][]result, len(contenders))
	outputBySample := map[int]string{}
	for range *rounds {
		for i, c := range contenders {
			r := c.run()

			want, seen := outputBySample[r.sample]
			disagrees := seen && r.output != want
			if disagrees || r.output == "" {
				b.Fatalf("%s gave %q, not %q", c.name, r.output, want)
			}
			outputBySample[r.sample] = r.output
			results[i] = append(results[i], r)
		}
	}
	return results
}

// speedup compares runs of the same round, which met much the same load on the machine.
func speedup(ours, theirs []result) float64 {
	return median(func(round int) float64 {
		return float64(theirs[round].cost) / float64(ours[round].cost)
	})
}

// median returns the median of a figure over the rounds.
func median(figure func(round int) float64) float64 {
	values := make([]float64, *rounds)
	for round := range values {
		values[round] = figure(round)
	}
	slices.Sort(values)
	return values[len(values)/2]
}
