package stream

import (
	"encoding/json"
	"strings"
	"testing"
)

func read(input string) (objects []string, err error) {
	for object, err := range Objects("in", strings.NewReader(input)) {
		if err != nil {
			return objects, err
		}
		objects = append(objects, string(object.JSON))
	}
	return objects, nil
}

func TestBadInputIsNamed(t *testing.T) {
	for input, want := range map[string]string{
		"{}\n{\"a\": 1":       "in:2",
		"[{},\n":              "cut off",
		"HTTP/2.0 200 OK":     "--include",
		"\x1b[1;39m{":         "colour",
		"<!DOCTYPE html>":     "HTML",
		"{}\n\n{\"a\": nope}": "in:3",
		`{"a":` + strings.Repeat("[", MaxDepth+1):    "200",
		`{"a":"` + strings.Repeat("x", MaxValueSize): "64 MiB",
	} {
		if _, err := read(input); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20q gives %v, want an error with %q", input, err, want)
		}
	}
}

func TestWithKeepsWhatItDoesNotKnow(t *testing.T) {
	object := Object{JSON: []byte(`{"big":12345678901234567890,"a":1,"stale":true,"x":{"b":1.0}}`)}
	got, err := object.With(struct {
		A     int  `json:"a"`
		Stale bool `json:"stale,omitempty"`
		New   int  `json:"new"`
	}{A: 2})
	if want := `{"big":12345678901234567890,"a":2,"x":{"b":1.0},"new":0}`; err != nil || string(got.JSON) != want {
		t.Errorf("got %s, %v; want %s", got.JSON, err, want)
	}
}

func FuzzObjects(f *testing.F) {
	f.Add(`[[{"a":"}\""}],[{}]]{"b":[1]}`)
	f.Add("\xff\xfe{\x00}\x00")
	f.Fuzz(func(t *testing.T, input string) {
		objects, err := read(input)
		for _, object := range objects {
			if !json.Valid([]byte(object)) || object[0] != '{' {
				t.Fatalf("read %q as an object", object)
			}
		}
		if isObject := strings.HasPrefix(input, "{") && json.Valid([]byte(input)); isObject && len(input) < MaxDepth && len(objects) != 1 {
			t.Fatalf("one object is read as %q, %v", objects, err)
		}
	})
}

// BenchmarkObjects cuts a stream into records of a thread's size.
func BenchmarkObjects(b *testing.B) {
	input := strings.Repeat(`{"type":"thread","line":12,"hunk":"`+strings.Repeat(`+    total = add(total, price)\n`, 100)+`"}`+"\n", 1000)
	b.Run("ours", func(b *testing.B) {
		b.SetBytes(int64(len(input)))
		for b.Loop() {
			for _, err := range Objects("in", strings.NewReader(input)) {
				if err != nil {
					b.Fatal(err)
				}
			}
		}
	})
	b.Run("encoding-json", func(b *testing.B) {
		b.SetBytes(int64(len(input)))
		for b.Loop() {
			for decoder := json.NewDecoder(strings.NewReader(input)); decoder.More(); {
				if err := decoder.Decode(new(json.RawMessage)); err != nil {
					b.Fatal(err)
				}
			}
		}
	})
}
