// Package nojson makes encoding/json fail on a container that has no JSON form. It would
// otherwise encode the container as {} and decode nothing, with no error.
package nojson

import "errors"

// Unsupported is embedded in such a container. It has size 0.
type Unsupported struct{}

var errUnsupported = errors.New("selforg: this container has no JSON form; encode its entries, or tag the field `json:\"-\"`")

// MarshalJSON returns an error.
func (Unsupported) MarshalJSON() ([]byte, error) { return nil, errUnsupported }

// UnmarshalJSON returns an error.
func (Unsupported) UnmarshalJSON([]byte) error { return errUnsupported }
