package jsonlog

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/hivebridge/hivebridge/internal/folder"
	"github.com/hivebridge/hivebridge/transfer"
	"github.com/hivebridge/hivebridge/transfer/hivetext"
)

const (
	manifestName    = "_manifest.json" // Hive skips a name that starts with _
	manifestVersion = 1
)

// ErrNoMarker means that a day has not been published.
var ErrNoMarker = errors.New("the day has no marker, so it is not complete")

// Manifest describes a published day.
type Manifest struct {
	Files          []string // their names, in order
	Columns        []string
	Format         hivetext.Format
	Rows, Rejected int64
}

// stored is _manifest.json. Every version of it must stay readable.
type stored struct {
	Version    int           `json:"version"`
	InputFiles int           `json:"input_files"`
	Rows       int64         `json:"rows"`
	Rejected   int64         `json:"rejected"`
	Columns    []string      `json:"columns"`
	Delimiter  *byte         `json:"delimiter_byte,omitempty"`
	Escape     *byte         `json:"escape_byte,omitempty"`
	Null       *string       `json:"null,omitempty"`
	Files      []folder.Part `json:"files"`
}

func markerName(dir string) string {
	if absolute, err := filepath.Abs(dir); err == nil {
		dir = absolute
	}
	return filepath.Base(dir) + ".ok"
}

func encodeManifest(stats transfer.Stats, inputs int, columns []Column, format hivetext.Format, parts []folder.Part) []byte {
	first := func(text string) *byte {
		if text == "" {
			return nil
		}
		return new(text[0])
	}
	m := stored{manifestVersion, inputs, stats.Written, stats.Rejected, nil, first(format.Delimiter), first(format.Escape), format.Null, append([]folder.Part{}, parts...)}
	for _, c := range columns {
		m.Columns = append(m.Columns, c.Name)
	}
	text, _ := json.MarshalIndent(m, "", "  ") // numbers and strings always encode
	return append(text, '\n')
}

func readStored(dir string) (m stored, err error) {
	file := filepath.Join(dir, manifestName)
	text, err := os.ReadFile(file)
	if err != nil {
		return m, err
	}
	if err := json.Unmarshal(text, &m); err != nil {
		return m, fmt.Errorf("%s: %w", file, err)
	}
	if m.Version != manifestVersion {
		return m, fmt.Errorf("%s has version %d, and this release reads up to %d", file, m.Version, manifestVersion)
	}
	return m, nil
}

func (m stored) names() []string {
	names := make([]string, len(m.Files))
	for i, part := range m.Files {
		names[i] = part.Name
	}
	return names
}

// ReadManifest reads a published day, and checks that its files are there, each of the right size.
func ReadManifest(dir string) (*Manifest, error) {
	if _, err := os.Stat(filepath.Join(dir, markerName(dir))); errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s: %w", dir, ErrNoMarker)
	}
	m, err := readStored(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s has a marker but no manifest, so another program wrote it: convert the day again", dir)
	} else if err != nil {
		return nil, err
	}
	for _, part := range m.Files {
		if info, err := os.Stat(filepath.Join(dir, part.Name)); err != nil || info.Size() != part.Bytes || !folder.PartName.MatchString(part.Name) {
			return nil, fmt.Errorf("%s in %s is missing, or is not the file that was published", part.Name, dir)
		}
	}
	text := func(b *byte) string {
		if b == nil {
			return ""
		}
		return string([]byte{*b})
	}
	return &Manifest{m.names(), m.Columns, hivetext.Format{Delimiter: text(m.Delimiter), Escape: text(m.Escape), Null: m.Null}, m.Rows, m.Rejected}, nil
}

// WaitForDay is [ReadManifest], once the marker is there.
func WaitForDay(ctx context.Context, dir string) (*Manifest, error) {
	for {
		m, err := ReadManifest(dir)
		if !errors.Is(err, ErrNoMarker) {
			return m, err
		}
		select {
		case <-ctx.Done():
			return nil, fmt.Errorf("%w: %w", ctx.Err(), err)
		case <-time.After(500 * time.Millisecond):
		}
	}
}
