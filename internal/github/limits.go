package github

// MaxBodyBytes is the size of the longest comment.
const MaxBodyBytes = 65536

// TakesComments reports whether GitHub shows a file's diff of this size, and so
// lets it be commented on.
func TakesComments(lines, bytes int) bool { return lines <= 20_000 && bytes <= 500_000 }
