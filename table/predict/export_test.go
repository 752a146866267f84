package predict

import "testing"

// SetWordLimit replaces MaxWords until the end of the test.
func SetWordLimit(t *testing.T, limit int) {
	wordLimit = limit
	t.Cleanup(func() { wordLimit = MaxWords })
}
