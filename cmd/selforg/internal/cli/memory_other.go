//go:build !linux

package cli

func superviseUnderMemoryLimit() (status int, isDone bool) { return 0, false }
