package queue

import (
	"errors"
	"fmt"
)

// MaxSize is the most bytes in a message's body, as on SQS.
const MaxSize = 1 << 20

// ErrLimit means that SQS would refuse a message. None of the call's messages were queued.
var ErrLimit = errors.New("queue: outside the queue's limits")

// Validate returns an ErrLimit if a message is empty or too large.
func Validate(messages []Message) error {
	for i, m := range messages {
		if len(m.Body) == 0 || len(m.Body) > MaxSize {
			return fmt.Errorf("%w: message %d has %d bytes, and must have 1 to %d", ErrLimit, i, len(m.Body), MaxSize)
		}
	}
	return nil
}
