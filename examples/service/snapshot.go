package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/selforg-go/selforg/table/cache"
)

// saveSnapshot writes the entries of answers to path as a JSON array, most used first.
func saveSnapshot(answers *cache.Cache[uint64, []uint64], path string) error {
	data, err := json.Marshal(slices.Collect(answers.Export()))
	if err != nil {
		return err
	}
	// The rename keeps a crash from leaving a partial snapshot.
	temporaryPath := path + ".tmp"
	if err := os.WriteFile(temporaryPath, data, 0o600); err != nil {
		return err
	}
	return os.Rename(temporaryPath, path)
}

// loadSnapshot imports the file that saveSnapshot wrote, and returns the number of entries
// stored. A missing file means a cold start.
func loadSnapshot(answers *cache.Cache[uint64, []uint64], path string) (int, error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return 0, nil
	} else if err != nil {
		return 0, err
	}
	var entries []cache.Entry[uint64, []uint64]
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&entries); err != nil {
		return 0, fmt.Errorf("%s is not a snapshot: %w", path, err)
	}
	return answers.Import(slices.Values(entries)), nil
}
