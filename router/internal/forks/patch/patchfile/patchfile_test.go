package patchfile

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"io"
	"mime/quotedprintable"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

const (
	hunk      = "@@ -1,5 +1,5 @@ int f()\n \tint a;\n \n-a = 1;\n+a = \"\u00e9=3D\";\n--- x;\n+++ x;\n end\n"
	gitHeader = "diff --git a/lib/a.c b/lib/a.c\nindex 1111111..2222222 100644\n--- a/lib/a.c\n+++ b/lib/a.c\n"
	clean     = gitHeader + hunk
	envelope  = "From 0123456789012345678901234567890123456789 Mon Sep 17 00:00:00 2001\n"
	headers   = "From: A <a@example.invalid>\nSubject: [PATCH] =?UTF-8?q?Caf=C3=A9?=\n and more\n"
	message   = "Why.\n\n- a list\n+ another\n---\n lib/a.c | 2 +-\n\n" + clean + "-- \n2.39.5\n\n"
)

func dump(patches []Patch) string {
	var out strings.Builder
	for _, p := range patches {
		for _, c := range p.Changes {
			fmt.Fprintf(&out, "%s>%s%s", c.OldPath, c.NewPath, map[bool]string{true: " " + c.Opaque}[c.Opaque != ""])
			for _, h := range c.Hunks {
				fmt.Fprintf(&out, " %d %q %v", h.OldLine, h.Heading, h.Lines)
			}
			out.WriteString(";")
		}
	}
	return out.String()
}

func mustParse(t *testing.T, text string) []Patch {
	t.Helper()
	patches, err := Parse(text)
	if err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	return patches
}

func TestSavedFormsAreReadAlike(t *testing.T) {
	var printable bytes.Buffer
	writer := quotedprintable.NewWriter(&printable)
	_, _ = io.WriteString(writer, message)
	_ = writer.Close()
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	inBase64 := "Content-Transfer-Encoding: base64\n\n" + base64.StdEncoding.EncodeToString([]byte(message)) + "\n"
	crlf := strings.NewReplacer("\n", "\r\n").Replace

	want := dump(mustParse(t, clean))
	if !strings.HasPrefix(want, `lib/a.c>lib/a.c 1 "int f()" [{  `) || !strings.Contains(want, "{- -- x;\n} {+ ++ x;\n}") {
		t.Fatalf("got %q", want)
	}
	for name, text := range map[string]string{
		"CRLF":             crlf(clean),
		"BOM":              "\uFEFF" + clean,
		"UTF-16":           utf16,
		"no final newline": strings.TrimSuffix(clean, "\n"),
		"CRLF, no final":   strings.TrimSuffix(crlf(clean), "\r\n"),
		"trimmed lines":    strings.NewReplacer("\n \n", "\n\n", "\n \t", "\n\t").Replace(clean),
		"padded lines":     strings.ReplaceAll(clean, "\n", "  \r\n"),
		"UTF-16 attachment": headers + "Content-Type: application/octet-stream\nContent-Transfer-Encoding: base64\n\n" +
			base64.StdEncoding.EncodeToString([]byte(utf16)),
		"fenced":           "See:\n```diff\n" + clean + "```\n",
		"format-patch":     envelope + headers + "\n" + message,
		"mail with CRLF":   crlf(envelope + headers + "\n" + message),
		"cover letter":     envelope + headers + "\nNo diff.\n\n" + envelope + headers + "\n" + message,
		"quoted-printable": headers + "Content-Transfer-Encoding: Quoted-Printable\n\n" + printable.String(),
		"base64":           envelope + headers + inBase64,
		"attachment": headers + "Content-Type: multipart/mixed; boundary=B\n\n--B\nContent-Type: text/html\n\n" + clean +
			"--B\nContent-Type: text/x-patch\n" + inBase64 + "--B--\n",
		"flowed": headers + "Content-Type: text/plain; format=flowed\n\n" +
			strings.NewReplacer("\n ", "\n  ", "+a = ", "+a = \n").Replace(message),
		"quilt":         "Description: why\nIndex: x-1/lib/a.c\n====\n--- x-1.orig/lib/a.c\n+++ x-1/lib/a.c\n" + hunk,
		"no prefix":     "diff --git lib/a.c lib/a.c\n--- lib/a.c\n+++ lib/a.c\n" + hunk,
		"deep prefixes": "diff --git a/old/lib/a.c b/new/lib/a.c\n--- a/old/lib/a.c\n+++ b/new/lib/a.c\n" + hunk,
		"diff -u":       "--- /tmp/1/lib/a.c\t2020-01-02 03:04:05.0 +0100\n+++ /tmp/2/lib/a.c\t2020-01-02 03:04:06.0 +0100\n" + hunk,
		"spaced stamps": "--- ./lib/a.c.orig   2020-01-02 03:04:05 +0100\n+++ ./lib/a.c   2020-01-02 03:04:06 +0100\n" + hunk,
		"backup second": "--- lib/a.c\n+++ lib/a.c.new\n" + hunk,
		"subversion":    "Index: lib/a.c\n====\n--- lib/a.c\t(revision 7)\n+++ lib/a.c\t(working copy)\n" + hunk,
		"Windows":       "--- old\\lib\\a.c\n+++ new\\lib\\a.c\n" + hunk,
		"lost context":  strings.Replace(clean, "-1,5 +1,5", "-1,6 +1,6", 1),
	} {
		if got := dump(mustParse(t, text)); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}

	mbox := mustParse(t, strings.Repeat(envelope+headers+"\n"+message, 2))
	if len(mbox) != 2 || mbox[1].Subject != "[PATCH] Café and more" {
		t.Errorf("got %+v", mbox)
	}
	if got := dump(mustParse(t, clean+"\uFEFF"+crlf(clean)+clean)); got != want+want+want {
		t.Errorf("patches in a row give %q", got)
	}
}

// binaryPatch adds a file of the bytes 0, 1 and 2.
const binaryPatch = "diff --git a/x b/x\nnew file mode 100644\nindex 0000000..8352675\nGIT binary patch\n" +
	"literal 3\nKcmZQzWC8#H2LJ>B\n\nliteral 0\nHcmV?d00001\n\n"

func TestChangesToWholeFiles(t *testing.T) {
	const add = "@@ -0,0 +1 @@\n+a\n"
	for text, want := range map[string]string{
		"--- /dev/null\n+++ b/x/y z\n" + add:                                                                ">x/y z 0",
		"--- a/x\t1970-01-01 00:00:00.0 +0000\n+++ b/x\n" + add:                                             ">x 0",
		"--- a/x\n+++ /dev/null\n@@ -1 +0,0 @@\n-a\n":                                                       "x> 1",
		"diff --git a/x b/x\nnew file mode 100644\nindex 0000..e69d\n":                                      ">x;",
		"diff --git a/x b/y\nrename from x\nrename to y\n":                                                  "x>y;",
		"diff --git x y\nrename from d/x\nrename to d/y\n--- d/x\n+++ d/y\n" + hunk:                         "d/x>d/y 1",
		"diff --git \"a/\\303\\251\" \"b/\\303\\251\"\n--- \"a/\\303\\251\"\n+++ \"b/\\303\\251\"\n" + hunk: "é>é 1",
		"diff --git a/x b/x\nold mode 100644\nnew mode 100755\n":                                            "x>x mode;",
		"diff --git a/x b/x\nindex 11..22 120000\n--- a/x\n+++ b/x\n" + hunk:                                "x>x symlink;",
		"diff --git a/x b/x\nindex 11..22 100644\nBinary files a/x and b/x differ\n":                        "x>x binary;",
		"Binary files old/x and new/x differ\n":                                                             "x>x binary;",
		strings.TrimSpace(binaryPatch):                                                                      ">x binary;",
	} {
		if got := dump(mustParse(t, text)); !strings.HasPrefix(got, want) {
			t.Errorf("got %q, want %q for\n%s", got, want, text)
		}
	}
	if sum := mustParse(t, binaryPatch)[0].Changes[0].NewSum; sum == nil || *sum != sha256.Sum256([]byte{0, 1, 2}) {
		t.Errorf("got the sum %x", sum)
	}
}

func TestErrorsNameTheCause(t *testing.T) {
	for text, want := range map[string]string{
		" \n":                               "empty",
		"int main() {}\n":                   "not a patch",
		"1c1\n< a\n---\n> b\n":              "no unified diff",
		envelope + headers + "\nThanks.\n":  "not a patch",
		"\x1f\x8b\x08":                      "compressed",
		"\x1b[1m--- a\n\x1b[36m@@ -1 +1 @@": "colour",
		hunk:                                "line 1: this hunk follows no file header",
		gitHeader:                           "no hunk",
		"--- a\n+++ b\n":                    "no hunk",
		"{\\rtf1\n" + clean:                 "rich text",
		"\xd0\xcf\x11\xe0\x00":              "Outlook",
		headers + "Content-Type: text/html\n\n" + clean:                                "its HTML is not read",
		strings.ReplaceAll(clean, "\n", "\n\n"):                                        "line 5: an empty line follows",
		strings.Replace(clean, " \t", "\u00a0 ", 1):                                    "no-break spaces",
		strings.Replace(clean, "\t", "\u00a0\u00a0 ", 1):                               "no-break spaces",
		"1234\n" + headers + "Content-Transfer-Encoding: quoted-printable\n\n" + clean: "encoded mail",
		"diff --cc a.c\n": "merge",
		"*** a\n--- b\n***************\n*** 1 ****\n":                          "context diff",
		strings.ReplaceAll("\n"+clean, "\n", "\n> "):                           "quoted",
		strings.ReplaceAll(clean, "\n", "\r"):                                  "CR alone",
		strings.Split(clean, "+a =")[0]:                                        "line 8: the hunk has fewer lines",
		clean + "+more\n":                                                      "line 13: the hunk has more lines",
		strings.Replace(clean, "a = 1", "a =\n1", 1):                           "line 9: a line of a hunk must start",
		strings.Replace(binaryPatch, "KcmZQ", "KcmZ", 1):                       "damaged",
		envelope + headers + "\n" + message + envelope + headers + "\n" + hunk: "mail 2: line 33",
		headers + "Content-Transfer-Encoding: base64\n\n!!!\n":                 "cannot be decoded",
	} {
		if _, err := Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q for\n%s", err, want, text)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{clean, binaryPatch, envelope + headers + "\n" + message, "--- a\n+++ b\n" + hunk} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		patches, _ := Parse(text)
		for _, p := range patches {
			for _, c := range p.Changes {
				for _, h := range c.Hunks {
					if c.Path() == "" || h.Count(Context) == len(h.Lines) {
						t.Errorf("a hunk changes nothing: %+v", c)
					}
				}
			}
		}
	})
}
