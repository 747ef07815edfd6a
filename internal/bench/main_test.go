package bench_test

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"terraform.local/terraform-provider-upgrade/internal/lab"
	"terraform.local/terraform-provider-upgrade/internal/lab/toolchain"
)

var (
	runs        = flag.Int("runs", 3, "how many runs make a median")
	onlyOurs    = flag.Bool("only-provider", false, "leave out the peers, for tuning")
	longReboots = flag.Bool("long-reboots", false, "also run BenchmarkLongReboots")
	earlier     = flag.String("earlier", "", "the absolute `path` of another build of the provider, which takes turns with this one")
	pictures    = flag.String("pictures", "", "a `directory` for pictures of the pool's timelines")
	progressDir = flag.String("progress", "", "a `directory` that gets the provider's last progress file of each row")
)

// ratios has the closing line of each row that has run.
var ratios []string

func TestMain(m *testing.M) {
	code := lab.Main(m)
	for _, line := range ratios {
		fmt.Println(line)
	}
	os.Exit(code)
}

// sample is one run.
type sample struct {
	took time.Duration
	// megabytes is the peak of the largest process.
	megabytes int
	requests  requests
	// processor is the time of the provider's own processes.
	processor time.Duration
	timeline  timeline
}

// contender makes ready whatever a run needs, and times the run alone.
type contender struct {
	name string
	run  func() sample
}

// isEarliersTurn makes every configuration run the build that -earlier names.
var isEarliersTurn bool

// compare takes the contenders in turn, ours first and any earlier build last, and returns the median run of each.
func compare(row string, rounds int, contenders ...contender) []sample {
	if *onlyOurs {
		contenders = contenders[:1]
	}
	if ours := contenders[0]; *earlier != "" {
		contenders = append(contenders, contender{"the earlier build", func() sample {
			isEarliersTurn = true
			defer func() { isEarliersTurn = false }()
			return ours.run()
		}})
	}
	samples := make([][]sample, len(contenders))
	for range rounds {
		for i, c := range contenders {
			samples[i] = append(samples[i], c.run())
		}
	}
	medians := make([]sample, len(contenders))
	for i, own := range samples {
		slices.SortFunc(own, func(a, b sample) int { return int(a.took - b.took) })
		medians[i] = own[len(own)/2]
		fmt.Printf("%-14s %-24s %6.1f s (%.1f to %.1f)  %5.2fx ours%s\n", row, contenders[i].name,
			medians[i].took.Seconds(), own[0].took.Seconds(), own[len(own)-1].took.Seconds(), medians[i].took.Seconds()/medians[0].took.Seconds(),
			counted(medians[i].megabytes, "MB")+counted(medians[i].requests.all, "requests")+counted(medians[i].requests.evictions, "evictions"))
	}
	return medians
}

// counted leaves out what a row does not count.
func counted(amount int, unit string) string {
	if amount == 0 {
		return ""
	}
	return fmt.Sprintf("  %4d %s", amount, unit)
}

// conclude takes the second contender for the row's peer.
func conclude(row string, medians []sample) {
	if !*onlyOurs {
		ratios = append(ratios, fmt.Sprintf("%s %.2f", row, medians[1].took.Seconds()/medians[0].took.Seconds()))
	}
}

// timed runs a command that must succeed. What it prints goes to a file. GNU time
// reads the memory, since a direct child inherits the peak of this process.
func timed(b *testing.B, cmd *exec.Cmd) (result sample) {
	b.Helper()
	bin, err := toolchain.Extra(b.Context(), "time=1.9")
	require.NoError(b, err)
	dir := b.TempDir()
	log, err := os.Create(filepath.Join(dir, "output"))
	require.NoError(b, err)
	defer log.Close()
	peak := filepath.Join(dir, "peak")
	cmd.Args = slices.Concat([]string{"time", "--format=%M", "--output=" + peak, cmd.Path}, cmd.Args[1:])
	cmd.Path, cmd.Stdout, cmd.Stderr = filepath.Join(bin, "time"), log, log
	if result = stopwatch(func() { err = cmd.Run() }); err != nil {
		output, _ := os.ReadFile(log.Name())
		require.NoError(b, err, "%s", output)
	}
	kilobytes, readErr := os.ReadFile(peak)
	_, err = fmt.Sscan(string(kilobytes), &result.megabytes)
	require.NoError(b, errors.Join(readErr, err))
	result.megabytes >>= 10
	return result
}

func stopwatch(run func()) sample {
	started := time.Now()
	run()
	return sample{took: time.Since(started)}
}

func tool(b *testing.B, program string, args ...string) *exec.Cmd {
	b.Helper()
	path, err := toolchain.Path(b.Context(), program)
	require.NoError(b, err)
	return exec.CommandContext(b.Context(), path, args...)
}
