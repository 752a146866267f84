package cache_test

import (
	"bytes"
	"context"
	"errors"
	"log"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/selforg-go/selforg/table/cache"
)

// withStaleEntry runs test on a cache where "key" has the value 1 and is due for a reload.
func withStaleEntry(t *testing.T, onError func(string, error), test func(*testing.T, loadFixture)) {
	options := cache.Options[string, int]{Capacity: 9, TTL: time.Hour, RefreshAfter: time.Minute, OnRefreshError: onError}
	withLoadOptions(t, options, func(t *testing.T, fixture loadFixture) {
		fixture.Set("key", 1)
		time.Sleep(time.Minute - time.Nanosecond)
		require.Equal(t, loadResult{value: 1}, *fixture.startLoad(t.Context()))
		time.Sleep(time.Nanosecond)
		test(t, fixture) // synctest fails if a reload's goroutine is left blocked
	})
}

func TestRefreshReturnsOldValueAndStartsOneReload(t *testing.T) {
	withStaleEntry(t, nil, func(t *testing.T, fixture loadFixture) {
		ctx, cancel := context.WithCancel(t.Context())
		for range 3 {
			assert.Equal(t, loadResult{value: 1}, *fixture.startLoad(ctx))
		}
		cancel()
		fixture.returnValue(2)
		assert.Equal(t, loadResult{value: 2}, *fixture.startLoad(t.Context()))
		remaining, _ := fixture.GetTTL("key")
		assert.Equal(t, time.Hour, remaining)
		assert.EqualValues(t, 1, fixture.Stats().Loads)
	})
}

func TestFailedRefreshKeepsOldValueAndIsReported(t *testing.T) {
	failure := errors.New("unavailable")
	for _, c := range []struct {
		complete func() (int, error)
		expected error
	}{
		{func() (int, error) { return 0, failure }, failure},
		{func() (int, error) { panic("bug") }, cache.ErrLoadPanicked},
		{func() (int, error) { runtime.Goexit(); return 0, nil }, cache.ErrLoadPanicked},
	} {
		var reported []error
		withStaleEntry(t, func(_ string, err error) { reported = append(reported, err) }, func(t *testing.T, fixture loadFixture) {
			fixture.startLoad(t.Context())
			fixture.completeLoad(c.complete)
			require.Len(t, reported, 1)
			require.ErrorIs(t, reported[0], c.expected)
			assert.EqualValues(t, 1, fixture.Stats().LoadErrors)
			assert.Equal(t, loadResult{value: 1}, *fixture.startLoad(t.Context()))
			fixture.returnValue(2)
			assert.Equal(t, loadResult{value: 2}, *fixture.startLoad(t.Context()))
		})
	}
}

func TestRefreshPanicIsLoggedByDefault(t *testing.T) {
	var output bytes.Buffer
	defer log.SetOutput(log.Writer())
	log.SetOutput(&output)
	withStaleEntry(t, nil, func(t *testing.T, fixture loadFixture) {
		fixture.startLoad(t.Context())
		fixture.completeLoad(func() (int, error) { panic("bug") })
	})
	assert.Contains(t, output.String(), "during a refresh: bug")
	assert.Contains(t, output.String(), "refresh_test.go")
}

func TestWriteSupersedesRefresh(t *testing.T) {
	for _, c := range supersedingWrites {
		withStaleEntry(t, nil, func(t *testing.T, fixture loadFixture) {
			fixture.startLoad(t.Context())
			c.write(fixture)
			fixture.returnValue(2)
			value, _ := fixture.Get("key")
			assert.Equal(t, c.expected, value)
		})
	}
}

func TestMissJoinsRefreshUntilAWaiterTimesOut(t *testing.T) {
	withStaleEntry(t, nil, func(t *testing.T, fixture loadFixture) {
		fixture.startLoad(t.Context())
		time.Sleep(time.Hour)
		waiter := fixture.startLoad(t.Context())
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		_, err := fixture.GetOrLoad(ctx, "key", func(context.Context, string) (int, error) { return 3, nil })
		require.ErrorIs(t, err, context.DeadlineExceeded)
		value, err := fixture.GetOrLoad(t.Context(), "key", func(context.Context, string) (int, error) { return 4, nil })
		require.NoError(t, err)
		fixture.returnValue(2)
		stored, _ := fixture.Get("key")
		assert.Equal(t, []int{2, 4, 4}, []int{waiter.value, value, stored})
	})
}
