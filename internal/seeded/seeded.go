// Package seeded makes a package's property tests reproducible.
package seeded

import (
	"flag"
	"os"
	"testing"
)

// Main is a TestMain that gives rapid a fixed seed. -rapid.seed overrides it.
func Main(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1990", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}
