package dynamo

import (
	"encoding/json"
	"fmt"
	"strconv"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"

	"rasad/internal/table"
)

// attributes is an item, a key or a nested map, as the SDK holds it.
type attributes = map[string]types.AttributeValue

func text(s string) types.AttributeValue { return &types.AttributeValueMemberS{Value: s} }

func integer(n int64) types.AttributeValue {
	return &types.AttributeValueMemberN{Value: strconv.FormatInt(n, 10)}
}

func encodeKey(key table.Key) attributes {
	return attributes{table.PartitionAttribute: text(key.Partition), table.SortAttribute: text(key.Sort)}
}

func encodeItem(item table.Item) (attributes, error) {
	fields, err := item.Fields()
	if err != nil {
		return nil, err
	}
	encoded := encodeKey(item.Key)
	for name, value := range fields {
		encoded[name] = encodeValue(value)
	}
	encoded[table.RevisionAttribute] = integer(item.Revision)
	if len(item.Blob) > 0 {
		encoded[table.BlobAttribute] = &types.AttributeValueMemberB{Value: item.Blob}
	}
	if !item.Expires.IsZero() {
		encoded[table.ExpiresAttribute] = integer(item.Expires.Unix())
	}
	return encoded, nil
}

func encodeValue(value any) types.AttributeValue {
	switch v := value.(type) {
	case string:
		return text(v)
	case json.Number:
		return &types.AttributeValueMemberN{Value: string(v)}
	case bool:
		return &types.AttributeValueMemberBOOL{Value: v}
	case []any:
		list := make([]types.AttributeValue, len(v))
		for i, element := range v {
			list[i] = encodeValue(element)
		}
		return &types.AttributeValueMemberL{Value: list}
	case map[string]any:
		nested := make(attributes, len(v))
		for name, element := range v {
			nested[name] = encodeValue(element)
		}
		return &types.AttributeValueMemberM{Value: nested}
	default:
		return &types.AttributeValueMemberNULL{Value: true}
	}
}

func decodeItem(encoded attributes) (item table.Item, err error) {
	fields := decodeMap(encoded)
	item.Partition, item.Sort = take[string](fields, table.PartitionAttribute), take[string](fields, table.SortAttribute)
	item.Blob = take[[]byte](fields, table.BlobAttribute)
	if revision := take[json.Number](fields, table.RevisionAttribute); revision != "" {
		item.Revision, err = revision.Int64()
	}
	if seconds, notSet := take[json.Number](fields, table.ExpiresAttribute).Int64(); notSet == nil {
		item.Expires = time.Unix(seconds, 0).UTC()
	}
	if err == nil && len(fields) > 0 {
		item.Attributes, err = json.Marshal(fields)
	}
	if err != nil {
		return table.Item{}, fmt.Errorf("read the item %q: %w", item.Key, err)
	}
	return item, nil
}

func decodeItems(encoded []attributes) (items []table.Item, err error) {
	items = make([]table.Item, len(encoded))
	for i := range encoded {
		if items[i], err = decodeItem(encoded[i]); err != nil {
			return nil, err
		}
	}
	return items, nil
}

// take removes a field and returns its value, or T's zero value.
func take[T any](fields map[string]any, name string) T {
	value, _ := fields[name].(T)
	delete(fields, name)
	return value
}

func decodeMap(encoded attributes) map[string]any {
	fields := make(map[string]any, len(encoded))
	for name, value := range encoded {
		fields[name] = decodeValue(value)
	}
	return fields
}

func decodeValue(value types.AttributeValue) any {
	switch v := value.(type) {
	case *types.AttributeValueMemberS:
		return v.Value
	case *types.AttributeValueMemberN:
		return json.Number(v.Value)
	case *types.AttributeValueMemberBOOL:
		return v.Value
	case *types.AttributeValueMemberB:
		return v.Value
	case *types.AttributeValueMemberM:
		return decodeMap(v.Value)
	case *types.AttributeValueMemberL:
		list := make([]any, len(v.Value))
		for i, element := range v.Value {
			list[i] = decodeValue(element)
		}
		return list
	default: // NULL, or a set, which this driver never writes
		return nil
	}
}
