package store

import (
	"time"

	"rasad/internal/monitor"
	"rasad/internal/table"
)

// OutboxEntry holds one transaction's notices until they are handed to the site's channels.
type OutboxEntry struct {
	ID      string           `json:"id"`
	Org     string           `json:"org"`
	Site    string           `json:"site"`
	At      time.Time        `json:"at"`
	Notices []monitor.Notice `json:"notices"`
}

func (e OutboxEntry) key() table.Key {
	return key(outboxPartition(outboxShard(e.Org)), stamp(e.At)+"#"+e.ID)
}

func putOutbox(e OutboxEntry) table.Write { return put(e.key(), e) }
