package record

import (
	"fmt"
	"regexp"
)

// Anchoring is the part of a thread that dokimi-anchor writes.
type Anchoring struct {
	Anchor  *Anchor    `json:"anchor"`
	Task    *Placement `json:"task"`
	LeftOut Optional   `json:"left_out"`
	// Problem is the error behind LeftOut, if there was one.
	Problem string `json:"problem,omitempty"`
}

// How an anchor was found.
const (
	// ByCommit anchors name a place in the thread's own commit.
	ByCommit = "commit"
	// ByHunk anchors name a place in the pull request's final files.
	ByHunk = "hunk"
)

// Anchor is where a thread really points.
type Anchor struct {
	Method    string `json:"method"`
	File      string `json:"file"`
	Line      int    `json:"line"`
	StartLine int    `json:"start_line,omitempty"`
	// Removed says that the comment is about lines removed at this place.
	Removed bool `json:"removed,omitempty"`
}

// Placement is a thread's place in a replay task.
type Placement struct {
	ID            string   `json:"id"`
	Base          string   `json:"base"`
	Reviewed      string   `json:"reviewed"`
	File          string   `json:"file"`
	Line          int      `json:"line"`
	StartLine     int      `json:"start_line,omitempty"`
	GuidanceGlobs []string `json:"guidance_globs"`
	EvalDir       string   `json:"eval_dir"`
}

var taskID = regexp.MustCompile(`^[\pL\pN_][\pL\pN_.+@=-]*$`)

// TaskID names the task of a pull request.
func TaskID(number int) string { return fmt.Sprintf("review_replay_pr%d", number) }

// ValidTaskID reports whether id is safe as the name of a folder.
func ValidTaskID(id string) bool { return len(id) <= 200 && taskID.MatchString(id) }

func (p *Placement) validate() error {
	switch {
	case !ValidTaskID(p.ID):
		return fmt.Errorf(`field "task.id" must be a plain folder name with no space or comma, found %q`, p.ID)
	case p.Base == "":
		return missing("task.base")
	case p.Reviewed == "":
		return missing("task.reviewed")
	case p.File == "":
		return missing("task.file")
	case p.Line <= 0:
		return missing("task.line")
	}
	return nil
}

// Why a thread is in no task.
const (
	LeftSkipped       = "skipped"
	LeftNotMerged     = "not_merged"
	LeftCommitMissing = "commit_missing"
	LeftBaseMissing   = "base_missing"
	LeftFileMissing   = "file_missing"
	LeftFileDeleted   = "file_deleted"
	LeftBlobMissing   = "blob_missing"
	LeftNotText       = "not_text"
	LeftTooLarge      = "file_too_large"
	LeftLineNotFound  = "line_not_found"
	LeftLineChanged   = "line_changed"
	LeftChangedNearby = "changed_nearby"
	LeftGuidance      = "guidance_file"
	LeftEmptyPatch    = "empty_patch"
	LeftGitError      = "git_error"
)
