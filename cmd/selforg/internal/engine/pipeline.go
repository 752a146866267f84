package engine

import (
	"context"
	"strings"

	"golang.org/x/sync/errgroup"
)

// queueLength bounds the batches in flight, and with them the memory.
const queueLength = 8

// A batchConsumer measures something about the trace, one batch at a time.
type batchConsumer[B any] interface {
	consumeBatch(ctx context.Context, batch B) error
}

// broadcast sends each batch that produce emits to every consumer, in order. Each
// consumer has its own goroutine, and the first error stops them all.
func broadcast[B any](ctx context.Context, consumers []batchConsumer[B], produce func(ctx context.Context, emit func(B) error) error) error {
	group, ctx := errgroup.WithContext(ctx)
	queues := make([]chan B, len(consumers))
	for i, consumer := range consumers {
		queues[i] = make(chan B, queueLength)
		group.Go(func() error {
			for batch := range queues[i] {
				if err := consumer.consumeBatch(ctx, batch); err != nil {
					return err
				}
			}
			return nil
		})
	}
	group.Go(func() error {
		for _, queue := range queues {
			defer close(queue)
		}
		return produce(ctx, func(batch B) error {
			for _, queue := range queues {
				select {
				case queue <- batch:
				case <-ctx.Done():
					return ctx.Err()
				}
			}
			return nil
		})
	})
	return group.Wait()
}

// An arena copies keys into shared blocks, which saves an allocation per key and
// releases the reader's buffers.
type arena struct{ block strings.Builder }

func (a *arena) copyKey(key string) string {
	const blockSize = 64 << 10
	if a.block.Cap()-a.block.Len() < len(key) {
		a.block.Reset()
		a.block.Grow(max(blockSize, len(key)))
	}
	start := a.block.Len()
	a.block.WriteString(key)
	return a.block.String()[start:]
}
