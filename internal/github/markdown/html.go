package markdown

import (
	"html"
	"strings"

	"dokimi/internal/prose"
)

// HTML renders a comment for a page: its code as code, and all else as it was written.
func HTML(comment string) string {
	var page, paragraph strings.Builder
	endParagraph := func() {
		if said := strings.TrimSpace(paragraph.String()); said != "" {
			page.WriteString("<p>" + strings.ReplaceAll(said, "\n", "<br>") + "</p>")
		}
		paragraph.Reset()
	}
	for _, segment := range prose.Split(comment) {
		escaped := html.EscapeString(segment.Text)
		switch {
		case segment.IsBlock():
			endParagraph()
			page.WriteString(`<pre><code class="language-` + language.FindString(segment.Language) + `">` + escaped + "</code></pre>")
		case segment.Kind == prose.InlineCode:
			paragraph.WriteString("<code>" + escaped + "</code>")
		default:
			paragraph.WriteString(escaped)
		}
	}
	endParagraph()
	return page.String()
}
