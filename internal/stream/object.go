package stream

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// Type returns the object's "type" field.
func (o Object) Type() string {
	return gjson.GetBytes(o.JSON, "type").String()
}

// Decode fills target from the object. An error names the place and the field.
func (o Object) Decode(target any) error {
	if err := Unmarshal(o.JSON, target); err != nil {
		return o.Errorf("%w", err)
	}
	return nil
}

// Unmarshal is json.Unmarshal with errors in the terms of JSON rather than of
// Go. If target has a Validate method, its verdict is returned too.
func Unmarshal(data []byte, target any) error {
	err := json.Unmarshal(data, target)
	if mistyped, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		what := "the value"
		if mistyped.Field != "" {
			what = fmt.Sprintf("field %q", jsonPath(mistyped.Field))
		}
		return fmt.Errorf("%s must be %s, found %s", what, describe(mistyped.Type), mistyped.Value)
	}
	if checked, ok := target.(interface{ Validate() error }); ok && err == nil {
		return checked.Validate()
	}
	return err
}

// jsonPath drops the names of embedded Go structs, which are capitalised.
func jsonPath(field string) string {
	parts := slices.DeleteFunc(strings.Split(field, "."), func(part string) bool {
		return part != "" && part[0] >= 'A' && part[0] <= 'Z'
	})
	return strings.Join(parts, ".")
}

func describe(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Bool:
		return "true or false"
	case reflect.String:
		return "a string"
	case reflect.Float64:
		return "a number"
	case reflect.Int, reflect.Int64:
		return "a whole number"
	case reflect.Slice:
		return "an array"
	default:
		return "an object"
	}
}

// Marshal is json.Marshal that leaves <, > and & readable.
func Marshal(value any) ([]byte, error) {
	var buffer bytes.Buffer
	encoder := json.NewEncoder(&buffer)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return nil, err
	}
	return bytes.TrimSuffix(buffer.Bytes(), []byte("\n")), nil
}

// Field is one member of a JSON object, with its value still encoded.
type Field struct {
	Name  string
	Value json.RawMessage
}

// Fields is a JSON object that keeps its order and its unknown members.
type Fields []Field

// ParseFields splits a valid JSON object into its members.
func ParseFields(object []byte) Fields {
	var fields Fields
	gjson.ParseBytes(object).ForEach(func(name, value gjson.Result) bool {
		fields = append(fields, Field{name.String(), object[value.Index : value.Index+len(value.Raw)]})
		return true
	})
	return fields
}

// FieldsOf returns the members that value has as JSON.
func FieldsOf(value any) (Fields, error) {
	encoded, err := Marshal(value)
	return ParseFields(encoded), err
}

// Get returns the named member's value, or nil.
func (f Fields) Get(name string) json.RawMessage {
	if i := f.index(name); i >= 0 {
		return f[i].Value
	}
	return nil
}

// String returns the named member if it is a string or a number, or "".
func (f Fields) String(name string) string {
	value := gjson.ParseBytes(f.Get(name))
	if value.Type == gjson.Number {
		return value.Raw
	}
	return value.Str
}

// Set replaces the named member in place or appends it. A nil value removes it.
func (f *Fields) Set(name string, value json.RawMessage) {
	switch i := f.index(name); {
	case value == nil:
		*f = slices.DeleteFunc(*f, func(field Field) bool { return field.Name == name })
	case i >= 0:
		(*f)[i].Value = value
	default:
		*f = append(*f, Field{name, value})
	}
}

// index finds the last member of a name, which is the one that jq and Go read.
func (f Fields) index(name string) int {
	for i, field := range slices.Backward(f) {
		if field.Name == name {
			return i
		}
	}
	return -1
}

// MarshalJSON implements json.Marshaler.
func (f Fields) MarshalJSON() ([]byte, error) {
	size := 2
	for _, field := range f {
		size += len(field.Name) + len(field.Value) + 4
	}
	object := append(make([]byte, 0, size), '{')
	for i, field := range f {
		if i > 0 {
			object = append(object, ',')
		}
		object = append(gjson.AppendJSONString(object, field.Name), ':')
		object = append(object, field.Value...)
	}
	return append(object, '}'), nil
}

// UnmarshalJSON implements json.Unmarshaler.
func (f *Fields) UnmarshalJSON(data []byte) error {
	if !bytes.HasPrefix(data, []byte("{")) {
		return fmt.Errorf("expected an object, found %.20s", data)
	}
	*f = ParseFields(bytes.Clone(data))
	return nil
}

// With returns the object with the members of the struct update set on it.
// Members that the struct declares but omits are removed, so nothing is left
// of an earlier run of the same stage. All others keep their bytes.
func (o Object) With(update any) (Object, error) {
	changes, err := FieldsOf(update)
	if err != nil {
		return o, err
	}
	fields := ParseFields(o.JSON)
	for _, declared := range reflect.VisibleFields(reflect.TypeOf(update)) {
		if name, _, _ := strings.Cut(declared.Tag.Get("json"), ","); name != "" {
			fields.Set(name, changes.Get(name))
		}
	}
	o.JSON, err = fields.MarshalJSON()
	return o, err
}
