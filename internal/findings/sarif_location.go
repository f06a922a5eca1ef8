package findings

import (
	"cmp"
	"net/url"
	"strings"

	"github.com/tidwall/gjson"
)

// locate sets a finding's file and lines from the first of its result's locations that is in a file.
func (r sarifRun) locate(f *Finding, result members) {
	place := result["locations"].Get("#(physicalLocation).physicalLocation").Map()
	if f.File = r.path(place["artifactLocation"]); f.File == "" {
		f.File = r.path(result["analysisTarget"])
	}
	for _, region := range []gjson.Result{place["region"], place["contextRegion"]} {
		f.setRange(position(region, "startLine", "startColumn"), position(region, "endLine", "endColumn"))
		if f.Line > 0 {
			return
		}
		f.offsets = cmp.Or(offsetsOf(region, "char", r.emptyFix.Unit), offsetsOf(region, "byte", Bytes))
		if f.offsets != nil {
			return
		}
	}
}

// offsetsOf is nil for a region that has none of a kind.
func offsetsOf(region gjson.Result, kind string, unit Unit) *offsets {
	offset := region.Get(kind + "Offset")
	if offset.Type != gjson.Number || offset.Num < 0 {
		return nil
	}
	start := number(offset)
	return &offsets{start, start + number(region.Get(kind+"Length")), unit}
}

// path resolves a location through its bases. One that stays relative is taken
// to start at the repository's root.
func (r sarifRun) path(location gjson.Result) string {
	if !location.Get("uri").Exists() {
		location = at(r.artifacts, location.Get("index")).Get("location")
	}
	uri := location.Get("uri").Str
	for range len(r.bases) { // which ends a cycle
		location = r.bases[location.Get("uriBaseId").Str]
		isRelative := uri != "" && !strings.HasPrefix(uri, "file:") && uri[0] != '/'
		if base := location.Get("uri").Str; base != "" && isRelative {
			uri = strings.TrimSuffix(base, "/") + "/" + uri
		}
	}
	if rest, isFile := strings.CutPrefix(uri, "file:"); isFile {
		uri = "/" + strings.TrimLeft(strings.TrimPrefix(rest, "//localhost/"), "/")
		if len(uri) > 2 && uri[2] == ':' { // a Windows drive
			uri = uri[1:]
		}
	}
	if decoded, err := url.PathUnescape(uri); err == nil {
		return decoded
	}
	return uri
}
