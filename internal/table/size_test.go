package table_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"rasad/internal/table"
)

func TestSizeCountsNamesAndValuesAsDynamoDBDoes(t *testing.T) {
	key := table.Key{Partition: "p", Sort: "س"}
	const bare = 2 + 1 + 2 + 2 + 3 + 2 // pk, sk and rev 1
	for attributes, want := range map[string]int{
		``:                       0,
		`{ }`:                    0,
		`{"نام": "\u0686ای"}`:    6 + 6,
		`{"a":true,"bb":null}`:   1 + 1 + 2 + 1,
		`{"a":0}`:                1 + 1,
		`{"a":12345}`:            1 + 3 + 1,
		`{"a":1200000}`:          1 + 1 + 1,
		`{"a":0.00125e3}`:        1 + 2 + 1,
		`{"a":[]}`:               1 + 3,
		`{"a":["xy",false]}`:     1 + 3 + (1 + 2) + (1 + 1),
		`{"a":{"bb":{"c":"d"}}}`: 1 + 3 + (1 + 2 + 3 + (1 + 1 + 1)),
	} {
		if got := (table.Item{Key: key, Revision: 1, Attributes: []byte(attributes)}).Size(); got != bare+want {
			t.Errorf("%s: %d bytes, want %d", attributes, got, bare+want)
		}
	}
	item := table.Item{Key: key, Revision: 1, Blob: make([]byte, 100), Expires: time.Unix(1_234_567_891, 0)}
	if got, want := item.Size(), bare+4+100+3+6; got != want {
		t.Errorf("with a blob and an expiry: %d bytes, want %d", got, want)
	}
}

func TestAnItemMayFillTheLimitExactly(t *testing.T) {
	item := table.Item{Key: table.Key{Partition: "p", Sort: "s"}, Blob: []byte{0}}
	item.Blob = make([]byte, 1+table.MaxItemSize-item.Size())
	if _, err := table.Validate([]table.Write{table.Put(item)}); err != nil {
		t.Error(err)
	}
	item.Blob = append(item.Blob, 0)
	if _, err := table.Validate([]table.Write{table.Put(item)}); !errors.Is(err, table.ErrLimit) || !strings.Contains(err.Error(), "409601") {
		t.Errorf("one byte more: %v", err)
	}
}
