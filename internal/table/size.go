package table

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"strconv"
	"strings"
)

// The attributes that hold an item's own fields.
const (
	PartitionAttribute = "pk"
	SortAttribute      = "sk"
	RevisionAttribute  = "rev"
	BlobAttribute      = "blob"
	ExpiresAttribute   = "ttl"
)

// Size returns the bytes that DynamoDB counts for the item, in limits and in
// bills: each attribute's name and value. It is 0 if Attributes cannot be stored.
func (it Item) Size() int {
	size, _ := it.measure()
	return size
}

// Fields returns Attributes decoded, with numbers as json.Number.
func (it Item) Fields() (map[string]any, error) {
	if len(it.Attributes) == 0 {
		return map[string]any{}, nil
	}
	decoder := json.NewDecoder(bytes.NewReader(it.Attributes))
	decoder.UseNumber()
	var fields map[string]any
	if err := decoder.Decode(&fields); err != nil {
		return nil, limitf("the attributes are not a JSON object: %v", err)
	}
	if _, err := decoder.Token(); fields == nil || !errors.Is(err, io.EOF) {
		return nil, limitf("the attributes are not one JSON object")
	}
	return fields, nil
}

func (k Key) size() int {
	return len(PartitionAttribute) + len(k.Partition) + len(SortAttribute) + len(k.Sort)
}

func (it Item) measure() (int, error) {
	fields, err := it.Fields()
	if err != nil {
		return 0, err
	}
	for _, name := range []string{PartitionAttribute, SortAttribute, RevisionAttribute, BlobAttribute, ExpiresAttribute} {
		if _, ok := fields[name]; ok {
			return 0, limitf("the attribute name %q is taken", name)
		}
	}
	fields[RevisionAttribute] = json.Number(strconv.FormatInt(it.Revision, 10))
	if !it.Expires.IsZero() {
		fields[ExpiresAttribute] = json.Number(strconv.FormatInt(it.Expires.Unix(), 10))
	}
	size, err := fieldsSize(fields, 1)
	if err != nil {
		return 0, err
	}
	if len(it.Blob) > 0 {
		size += len(BlobAttribute) + len(it.Blob)
	}
	return size + it.size(), nil
}

func fieldsSize(fields map[string]any, depth int) (int, error) {
	total := 0
	for name, value := range fields {
		if name == "" {
			return 0, limitf("an attribute has an empty name")
		}
		size, err := valueSize(value, depth)
		if err != nil {
			return 0, err
		}
		total += len(name) + size
	}
	return total, nil
}

// valueSize follows the developer guide's "Item sizes and formats": a map or a
// list takes 3 bytes, and 1 more for each element.
func valueSize(value any, depth int) (int, error) {
	const overhead = 3
	if depth > MaxDepth {
		return 0, limitf("attributes nested deeper than %d levels", MaxDepth)
	}
	switch v := value.(type) {
	case string:
		return len(v), nil
	case json.Number:
		return numberSize(string(v))
	case map[string]any:
		size, err := fieldsSize(v, depth+1)
		return overhead + len(v) + size, err
	case []any:
		total := overhead + len(v)
		for _, element := range v {
			size, err := valueSize(element, depth+1)
			if err != nil {
				return 0, err
			}
			total += size
		}
		return total, nil
	default: // true, false or null
		return 1, nil
	}
}

// numberSize is 1 byte for every two significant digits, and 1 more.
func numberSize(number string) (int, error) {
	mantissa, _, _ := strings.Cut(strings.ToLower(strings.TrimPrefix(number, "-")), "e")
	digits := len(strings.Trim(strings.Replace(mantissa, ".", "", 1), "0"))
	if digits > MaxDigits {
		return 0, limitf("a number of %d digits, and the most is %d", digits, MaxDigits)
	}
	magnitude, err := strconv.ParseFloat(strings.TrimPrefix(number, "-"), 64)
	if digits > 0 && (err != nil || magnitude < 1e-130 || magnitude >= 1e126) {
		return 0, limitf("the number %.40s is out of range", number)
	}
	return (digits+1)/2 + 1, nil
}
