package patchfile

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"mime"
	"mime/multipart"
	"mime/quotedprintable"
	"net/mail"
	"net/textproto"
	"regexp"
	"strings"

	"github.com/tine-search/tine/internal/textfile"
)

// A section is part of a file, or the decoded text of part of it.
type section struct {
	text string
	// linesBefore makes an error's line that of the file. It is zero for decoded text.
	linesBefore int
}

// separator is the line that starts a message in an mbox, with the start of the first header. No line of a diff
// looks like it. A byte order mark is left over from joining files.
var separator = regexp.MustCompile(`^\x{FEFF}?From \S+ .*\d\d:\d\d.*\n[\w-]+:`)

// splitMbox returns the messages of an mbox without their separators, or any other text whole.
func splitMbox(text string) (messages []section) {
	current := section{}
	start := 0
	offset := 0
	number := 0
	for line := range strings.Lines(text) {
		number++
		if strings.HasPrefix(strings.TrimPrefix(line, byteOrderMark), "From ") && separator.MatchString(text[offset:]) {
			if current.text = text[start:offset]; current.text != "" {
				messages = append(messages, current)
			}
			current = section{linesBefore: number}
			start = offset + len(line)
		}
		offset += len(line)
	}
	current.text = text[start:]
	return append(messages, current)
}

// encodedHeader shows that a text is a mail which cannot be read without decoding. No line of a diff looks like it.
var encodedHeader = regexp.MustCompile(`(?mi)^Content-Transfer-Encoding: *(quoted-printable|base64)\s*$`)

// readMail returns a mail's subject and its texts. What is no mail is its own text.
func readMail(m section) (subject string, bodies []section, _ error) {
	message, err := mail.ReadMessage(strings.NewReader(strings.TrimLeft(m.text, "\r\n")))
	if err != nil && encodedHeader.MatchString(m.text) {
		return "", nil, errors.New("this is an encoded mail with other text in or above its headers; remove that text")
	}
	if err != nil {
		return "", []section{m}, nil //nolint:nilerr // A bare diff has no headers.
	}
	subject = message.Header.Get("Subject")
	if decoded, err := new(mime.WordDecoder).DecodeHeader(subject); err == nil {
		subject = decoded
	}
	header := textproto.MIMEHeader(message.Header)
	if isPlain(header) {
		// The headers stay, since a quilt patch's can run into its diff without an empty line.
		return subject, []section{m}, nil
	}
	bodies, err = decodePart(header, message.Body, maxNesting)
	if err != nil {
		return "", nil, fmt.Errorf("the mail cannot be decoded: %w", err)
	}
	return subject, bodies, nil
}

func transferEncoding(header textproto.MIMEHeader) string {
	return strings.ToLower(header.Get("Content-Transfer-Encoding"))
}

// contentType takes a type that cannot be parsed for plain text, as RFC 2045 says to.
func contentType(header textproto.MIMEHeader) (mediaType string, parameters map[string]string) {
	mediaType, parameters, _ = mime.ParseMediaType(header.Get("Content-Type"))
	return cmp.Or(mediaType, "text/plain"), parameters
}

func isPlain(header textproto.MIMEHeader) bool {
	mediaType, parameters := contentType(header)
	encoding := transferEncoding(header)
	return mediaType == "text/plain" && !strings.EqualFold(parameters["format"], "flowed") &&
		encoding != "base64" && encoding != "quoted-printable"
}

// maxNesting bounds the parts within parts of a mail.
const maxNesting = 8

// decodePart returns the texts in a part of a mail, attachments included.
func decodePart(header textproto.MIMEHeader, body io.Reader, depth int) ([]section, error) {
	if depth == 0 {
		return nil, errors.New("its parts are nested too deeply")
	}
	switch transferEncoding(header) {
	case "base64":
		body = base64.NewDecoder(base64.StdEncoding, body)
	case "quoted-printable":
		body = quotedprintable.NewReader(body)
	}
	mediaType, parameters := contentType(header)
	switch {
	case strings.HasPrefix(mediaType, "multipart/"):
		return decodeParts(multipart.NewReader(body, parameters["boundary"]), depth-1)
	case mediaType == "message/rfc822":
		message, err := mail.ReadMessage(body)
		if err != nil {
			return nil, err
		}
		return decodePart(textproto.MIMEHeader(message.Header), message.Body, depth-1)
	case mediaType == "text/html":
		return nil, nil
	}
	text, err := io.ReadAll(body)
	text = textfile.Decode(text)
	if strings.EqualFold(parameters["format"], "flowed") {
		text = unflow(text, strings.EqualFold(parameters["delsp"], "yes"))
	}
	return []section{{text: string(text)}}, err
}

func decodeParts(parts *multipart.Reader, depth int) (bodies []section, _ error) {
	for {
		part, err := parts.NextRawPart()
		// Only a bare io.EOF is the proper end: a mail that is cut short wraps it.
		if err == io.EOF { //nolint:errorlint // See above.
			return bodies, nil
		}
		if err != nil {
			return nil, err
		}
		texts, err := decodePart(part.Header, part, depth)
		if err != nil {
			return nil, err
		}
		bodies = append(bodies, texts...)
	}
}

// unflow undoes format=flowed (RFC 3676), in which a leading space is doubled and a trailing one joins two lines.
func unflow(text []byte, deleteSpace bool) (plain []byte) {
	for line := range bytes.Lines(text) {
		line = bytes.TrimPrefix(bytes.TrimRight(line, "\r\n"), []byte(" "))
		switch {
		case !bytes.HasSuffix(line, []byte(" ")) || string(line) == "-- " || string(line) == " ":
			plain = append(append(plain, line...), '\n')
		case deleteSpace:
			plain = append(plain, line[:len(line)-1]...)
		default:
			plain = append(plain, line...)
		}
	}
	return plain
}
