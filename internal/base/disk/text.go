package disk

import (
	"bytes"
	"context"
	"errors"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	pieceSize    = 4 << 20
	pieceOverlap = 16 << 10 // longer than any secret
	binaryProbe  = 8000     // git takes a file with a NUL this near its start for binary
)

// decoded reads text that Windows programs may have saved as UTF-16 or with a byte order mark.
func decoded(content io.Reader) io.Reader {
	return transform.NewReader(content, unicode.BOMOverride(transform.Nop))
}

// start returns the first bytes of some text, and whether they show it to be text.
func start(text io.Reader) (probe []byte, isText bool, err error) {
	probe, err = io.ReadAll(io.LimitReader(text, binaryProbe))
	return probe, err == nil && (bytes.IndexByte(probe, 0) < 0 || isWide(probe)), err
}

// isWide reports whether bytes with NULs among them are UTF-16 that has no byte order mark, or that was appended
// to other text, as PowerShell's >> does.
func isWide(probe []byte) bool {
	isControl := func(c byte) bool { return c != 0 && c < '\t' || c > '\r' && c < ' ' }
	return !bytes.Contains(probe, []byte{0, 0, 0, 0}) && !slices.ContainsFunc(probe, isControl)
}

// IsText reports whether a file can be read and is not binary.
func IsText(name string) bool {
	file, _, err := Open(name)
	if err != nil {
		return false
	}
	defer file.Close()
	_, isText, _ := start(decoded(file))
	return isText
}

// Pieces hands over a text of about some size in overlapping pieces, and nothing of a binary file.
func Pieces(ctx context.Context, content io.Reader, size int64, visit func(string)) error {
	text := decoded(content)
	probe, isText, err := start(text)
	if !isText {
		return err
	}
	piece := bytes.NewBuffer(probe)
	// Without some room to spare, the read that finds the end would double the buffer.
	piece.Grow(int(min(max(0, size-int64(len(probe))), pieceSize)) + bytes.MinRead)
	for ctx.Err() == nil {
		_, err := io.CopyN(piece, text, pieceSize)
		if visit(strings.ReplaceAll(piece.String(), "\x00", "")); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		piece.Next(piece.Len() - pieceOverlap)
	}
	return ctx.Err()
}
