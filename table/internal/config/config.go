// Package config holds what the options of package table set, so that the containers of
// other packages can take the same options.
package config

import (
	"github.com/selforg-go/selforg/bucket"
	"github.com/selforg-go/selforg/internal/keys"
)

// Options is the result of applying a container's options. The zero value is the default.
type Options struct {
	bucket.Config
	Capacity int
}

// Apply applies the options in order. They take Options by value, so that it does not escape.
func Apply[Option ~func(Options) Options](options []Option) (applied Options) {
	for _, option := range options {
		applied = option(applied)
	}
	return applied
}

// NewHasher returns the hasher for K that options selects.
func NewHasher[K comparable](options *Options) keys.Hasher {
	return keys.NewHasher[K](options.Seed, options.Seeded)
}
