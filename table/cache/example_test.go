package cache_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"github.com/selforg-go/selforg/table"
	"github.com/selforg-go/selforg/table/cache"
)

func Example() {
	c, err := cache.New(cache.Options[string, int]{Capacity: 10_000, TTL: time.Minute})
	if err != nil {
		log.Fatal(err)
	}
	c.Set("answer", 42)
	fmt.Println(c.Get("answer"))

	length, err := c.GetOrLoad(context.Background(), "question", func(_ context.Context, key string) (int, error) {
		return len(key), nil
	})
	fmt.Println(length, err, c.Stats().HitRatio())
	// Output:
	// 42 true
	// 8 <nil> 0.5
}

func ExampleOptions() {
	pages, err := cache.New(cache.Options[string, []byte]{
		Capacity: 1 << 20,
		Weigh:    func(path string, page []byte) int { return len(path) + len(page) },
		OnRemove: func(path string, _ []byte, cause cache.Cause) { fmt.Println(path, cause) },
	})
	if err != nil {
		log.Fatal(err)
	}
	pages.Set("/old", make([]byte, 700_000))
	pages.Set("/new", make([]byte, 700_000))
	pages.Set("/huge", make([]byte, 2<<20))
	// Output:
	// /old evicted
	// /huge rejected
}

func ExampleCache_Compute() {
	counts, err := cache.New(cache.Options[string, int]{Capacity: 1000})
	if err != nil {
		log.Fatal(err)
	}
	increment := func(count int, _ bool) (int, table.Action) { return count + 1, table.Replace }
	counts.Compute("/", increment)
	fmt.Println(counts.Compute("/", increment))
	// Output: 2 true
}
