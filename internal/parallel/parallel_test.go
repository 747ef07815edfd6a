package parallel_test

import (
	"errors"
	"strconv"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"terraform.local/terraform-provider-upgrade/internal/parallel"
)

func TestMapKeepsTheOrder(t *testing.T) {
	assert.Equal(t, []string{"3", "1", "2"}, parallel.Map([]int{3, 1, 2}, strconv.Itoa))
}

func TestEachStartsNothingAfterAFailureAndFinishesTheRest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		units := make([]int, 100)
		for i := range units {
			units[i] = i
		}
		var finished atomic.Int32
		err := parallel.Each(units, func(unit int) error {
			time.Sleep(time.Duration(unit+1) * time.Second)
			finished.Add(1)
			return errors.New(strconv.Itoa(unit))
		})
		assert.EqualValues(t, 32, finished.Load())
		assert.EqualError(t, err, "0\n1\n2")
	})
}
