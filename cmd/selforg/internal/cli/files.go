package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"github.com/selforg-go/selforg/internal/atomicfile"
)

// fileUpdates is read-locked while a temporary file exists, so that an interrupted
// process does not exit before the file is removed.
var fileUpdates sync.RWMutex

func waitForFileUpdates() {
	fileUpdates.Lock()
	defer fileUpdates.Unlock()
}

// WriteFile is [atomicfile.Write], except that cancelling ctx leaves the old file.
func WriteFile(ctx context.Context, path string, write func(io.Writer) error) error {
	if !atomicfile.IsStream(path) { // a write to a stream may block indefinitely
		fileUpdates.RLock()
		defer fileUpdates.RUnlock()
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	return atomicfile.Write(path, func(w io.Writer) error { return errors.Join(write(w), ctx.Err()) })
}

// LockFile waits until no other selforg process holds the lock on path. The lock is a
// hidden file beside it, because replacing the file itself would discard a lock on it.
func LockFile(ctx context.Context, path string) (unlock func(), _ error) {
	const retryInterval = 20 * time.Millisecond
	if atomicfile.IsStream(path) {
		return func() {}, nil
	}
	target, err := atomicfile.ResolveLinks(path)
	if err != nil {
		return nil, err
	}
	directory, name := filepath.Split(target)
	lock := flock.New(directory+"."+name+".selforg-lock", flock.SetPermissions(0o666))
	for {
		if _, err := lock.TryLockContext(ctx, retryInterval); err != nil {
			return nil, fmt.Errorf("locking %s: %w", path, err)
		}
		// The previous holder removes the file, and a lock on a removed file excludes nobody.
		locked, lockedErr := lock.Stat()
		current, currentErr := os.Stat(lock.Path())
		if lockedErr == nil && currentErr == nil && os.SameFile(locked, current) {
			return func() { releaseLock(lock) }, nil
		}
		if errors.Is(currentErr, fs.ErrNotExist) {
			currentErr = nil
		}
		if err := errors.Join(lockedErr, currentErr, lock.Unlock()); err != nil {
			return nil, fmt.Errorf("locking %s: %w", path, err)
		}
	}
}

// releaseLock ignores errors: exiting releases the lock too, and a leftover file is harmless.
func releaseLock(lock *flock.Flock) {
	err := os.Remove(lock.Path())
	_ = lock.Unlock()
	if err != nil { // Windows removes only a file that no process has open
		_ = os.Remove(lock.Path())
	}
}
