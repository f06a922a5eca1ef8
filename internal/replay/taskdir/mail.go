package taskdir

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"io"
	"mime/quotedprintable"
	"net/mail"
	"slices"
	"strings"
)

// mailHeader holds nothing of the pull request: its title could alter the
// mail, and may tell of a fix.
const mailHeader = `From 0000000000000000000000000000000000000000 Mon Sep 17 00:00:00 2001
From: Review Replay <replay@example.invalid>
Date: Sat, 1 Jan 2000 00:00:00 +0000
Subject: [PATCH] Change under review
MIME-Version: 1.0
Content-Type: text/plain; charset=UTF-8
Content-Transfer-Encoding: %s

`

// Mail wraps a diff as one mail that plain git am applies.
func Mail(diff string) []byte {
	body := "---\n" + diff
	// git am drops a CR at the end of a line, and old versions stop at a NUL.
	if !strings.ContainsAny(diff, "\r\x00") {
		return append(fmt.Appendf(nil, mailHeader, "8bit"), body...)
	}
	message := fmt.Appendf(nil, mailHeader, "base64")
	for line := range slices.Chunk([]byte(body), 57) {
		message = append(base64.StdEncoding.AppendEncode(message, line), '\n')
	}
	return message
}

// Diff returns the body of the task's mail, which holds the diff.
func (t *Task) Diff() (string, error) {
	content := t.Mail
	if bytes.HasPrefix(content, []byte("From ")) {
		_, content, _ = bytes.Cut(content, []byte("\n"))
	}
	message, err := mail.ReadMessage(bytes.NewReader(content))
	if err != nil {
		return "", fmt.Errorf("%s is no mail: %w; make it with git format-patch", t.ReviewPatch, err)
	}
	body := message.Body
	switch strings.ToLower(message.Header.Get("Content-Transfer-Encoding")) {
	case "base64":
		body = base64.NewDecoder(base64.StdEncoding, body)
	case "quoted-printable":
		body = quotedprintable.NewReader(body)
	}
	diff, err := io.ReadAll(body)
	if err != nil {
		return "", fmt.Errorf("%s: %w", t.ReviewPatch, err)
	}
	return string(diff), nil
}
