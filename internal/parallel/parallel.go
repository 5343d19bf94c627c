// Package parallel runs a bounded number of calls side by side.
package parallel

import (
	"sync"
	"sync/atomic"
)

// Each calls do for 0 to n-1, starting in that order, with at most limit calls
// under way, and returns when all have ended.
func Each(n, limit int, do func(i int)) {
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(n, limit) {
		workers.Go(func() {
			for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
				do(i)
			}
		})
	}
	workers.Wait()
}
