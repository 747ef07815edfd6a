package released_test

import (
	"flag"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"terraform.local/terraform-provider-upgrade/internal/lab"
)

var (
	releasedProvider = flag.String("record", "", "the absolute path of a released provider, whose golden files are written instead of tested")
	newSet           = flag.String("into", "", "the directory of testdata that -record writes in")
)

func TestMain(m *testing.M) { os.Exit(lab.Main(m)) }

func recording() bool { return *releasedProvider != "" }

// moment is where the released provider's upgrade stopped. With only a name, it ran to its end.
type moment struct {
	name string
	// killAt matches the text of a faults.Point. The apply is killed at the first match after skip others.
	killAt string
	skip   int
	// failing is what the lab makes fail, in its own terms.
	failing string
}

var atRest = moment{name: "at-rest"}

func (m moment) halfDone() bool { return m.killAt != "" || m.failing != "" }

// eachMoment runs a test on every set that has the moment, or on the one that is being recorded.
func eachMoment(t *testing.T, configuration string, moments []moment, test func(*chain)) {
	t.Helper()
	t.Parallel()
	for _, m := range moments {
		dirs, err := filepath.Glob(filepath.Join("testdata", "*", configuration, m.name))
		require.NoError(t, err)
		if recording() {
			require.NotEmpty(t, *newSet, "-record needs -into")
			dirs = []string{filepath.Join("testdata", *newSet, configuration, m.name)}
		}
		require.NotEmpty(t, dirs, "no set has %s/%s", configuration, m.name)
		for _, dir := range dirs {
			set := filepath.Base(filepath.Dir(filepath.Dir(dir)))
			t.Run(set+"/"+m.name, func(t *testing.T) {
				t.Parallel()
				test(&chain{t: t, moment: m, golden: golden{t, dir}})
			})
		}
	}
}
