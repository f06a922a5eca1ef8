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
		stretch, isPlaced := stretchOf(region, "char")
		unit := r.emptyFix.Unit
		if !isPlaced {
			stretch, isPlaced = stretchOf(region, "byte")
			unit = Bytes
		}
		if stretch.Start.Line > 0 {
			f.setRange(stretch.Start, stretch.End)
			return
		} else if isPlaced {
			f.region = Fix{Unit: unit, Edits: []Edit{stretch}}
			return
		}
	}
}

// stretchOf reads a region by its lines, or else by its offsets of one kind.
func stretchOf(region gjson.Result, kind string) (stretch Edit, isPlaced bool) {
	start, end := position(region, "startLine", "startColumn"), position(region, "endLine", "endColumn")
	if start.Line > 0 {
		return Edit{Start: start, End: Position{cmp.Or(end.Line, start.Line), end.Column}}, true
	}
	offset := region.Get(kind + "Offset")
	stretch.Start.Column = number(offset) + 1
	stretch.End.Column = stretch.Start.Column + number(region.Get(kind+"Length"))
	return stretch, offset.Type == gjson.Number && offset.Num >= 0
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
