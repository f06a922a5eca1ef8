package test

import (
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	official "gitlab.com/gitlab-org/api/client-go/v3"

	"dokimi/internal/gittest"
)

// answered returns what GitLab's client has read, and panics if it could not.
func answered[T any](value T, _ *official.Response, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// GitLab's own client makes each call that ours does, so that a path or a field that we and the stand-in have both got wrong shows.
func TestTheStandInServesGitLabsOwnClient(t *testing.T) {
	l := newLab(t, gittest.Files{"src/a.txt": gittest.Numbered(1, 20)})
	base, first := l.Head(), l.Commit(gittest.Files{"src/a.txt": gittest.Gone, "src/b.txt": "new\n" + gittest.Numbered(1, 20)})
	l.open(first)
	c, err := official.NewClient("token-of-"+labBot, official.WithBaseURL(l.url), official.WithoutRetries())
	if err != nil {
		t.Fatal(err)
	}
	want := func(what string, holds bool) {
		t.Helper()
		if !holds {
			t.Errorf("the client misreads %s", what)
		}
	}
	user := answered(c.Users.CurrentUser())
	want("the account", user.Username == labBot && user.Bot)
	mr := answered(c.MergeRequests.GetMergeRequest(labProject, 1, nil))
	want("the merge request", mr.IID == 1 && mr.SHA == first && mr.State == "opened" && mr.TargetBranch == "main" && mr.Author.Username == "author")
	changed := answered(c.MergeRequests.ListMergeRequestDiffs(labProject, 1, nil))[0]
	want("the diff", changed.RenamedFile && strings.HasPrefix(changed.Diff, "@@ -1,3 +1,4 @@"))
	file := answered(c.RepositoryFiles.GetFile(labProject, changed.NewPath, &official.GetFileOptions{Ref: &first}))
	want("the file", strings.HasPrefix(file.Content, "bmV3"))

	at := &official.PositionOptions{
		BaseSHA: &mr.DiffRefs.BaseSha, StartSHA: &mr.DiffRefs.StartSha, HeadSHA: &mr.DiffRefs.HeadSha,
		PositionType: new("text"), OldPath: &changed.OldPath, NewPath: &changed.NewPath, NewLine: new(int64(12)),
	}
	comment := &official.CreateMergeRequestDiscussionOptions{Body: new("Why?"), Position: at}
	_, _, err = c.Discussions.CreateMergeRequestDiscussion(labProject, 1, comment)
	want("the refusal of an unchanged line with one number", official.HasStatusCode(err, 400))
	at.OldLine = new(int64(11))
	at.LineRange = &official.LineRangeOptions{
		Start: &official.LinePositionOptions{LineCode: new("c0de_9_10")}, End: &official.LinePositionOptions{LineCode: new("c0de_11_12")},
	}
	id := answered(c.Discussions.CreateMergeRequestDiscussion(labProject, 1, comment)).ID
	reply := answered(c.Discussions.AddMergeRequestDiscussionNote(labProject, 1, id, &official.AddMergeRequestDiscussionNoteOptions{Body: new("Oh.")}))
	answered(c.Discussions.UpdateMergeRequestDiscussionNote(labProject, 1, id, reply.ID, &official.UpdateMergeRequestDiscussionNoteOptions{Body: new("Done.")}))
	answered(c.Discussions.ResolveMergeRequestDiscussion(labProject, 1, id, &official.ResolveMergeRequestDiscussionOptions{Resolved: new(true)}))
	for range 21 {
		reply = answered(c.Notes.CreateMergeRequestNote(labProject, 1, &official.CreateMergeRequestNoteOptions{Body: new("A note.")}))
	}
	answered(c.Notes.UpdateMergeRequestNote(labProject, 1, reply.ID, &official.UpdateMergeRequestNoteOptions{Body: new("The last.")}))
	_, err = c.Notes.DeleteMergeRequestNote(labProject, 1, reply.ID-1)
	want("a deletion", err == nil)
	second := l.Replace("src/b.txt", "new\n", "new\nnewer\n")
	l.push(1, second)
	l.mergeAs(1, second)

	all, err := official.ScanAndCollect(func(page official.PaginationOptionFunc) ([]*official.Discussion, *official.Response, error) {
		return c.Discussions.ListMergeRequestDiscussions(labProject, 1, nil, page)
	})
	if err != nil || len(all) != 22 {
		t.Fatalf("got %d discussions, %v", len(all), err)
	}
	note := all[0].Notes[0]
	want("the position", note.Position.HeadSHA == second && note.Position.NewLine == 13 && note.Position.OldLine == 11)
	want("who resolved", note.Resolvable && note.Resolved && note.ResolvedBy.Username == labBot && note.ResolvedAt.After(*note.CreatedAt))
	want("the system's note", all[1].Notes[0].System && all[1].IndividualNote)
	versions := answered(c.MergeRequests.GetMergeRequestDiffVersions(labProject, 1, nil))
	want("the versions", versions[1].HeadCommitSHA == first && versions[0].CreatedAt.After(*note.CreatedAt))
	listed := answered(c.MergeRequests.ListProjectMergeRequests(labProject, &official.ListProjectMergeRequestsOptions{State: new("merged")}))[0]
	want("the list", listed.MergedAt.Equal(*listed.UpdatedAt) && listed.UserNotesCount == 22)
	want("a commit's merge requests", answered(c.Commits.ListMergeRequestsByCommit(labProject, second))[0].IID == 1)

	recording := l.terminal(labBot).run(l.recordCommand() + " --commit " + second)
	got := gjson.Get(recording, `[base,before,merge,notes.#,threads.0.[commit,start_line,line,resolved_by,comments.#.body]]`).Raw
	if want := toJSON(t, []any{base, first, second, 20, []any{first, 11, 13, labBot, []string{"Why?", "Done."}}}); got != want {
		t.Errorf("we record %s, want %s", got, want)
	}
}
