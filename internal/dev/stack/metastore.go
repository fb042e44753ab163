package stack

import (
	"archive/tar"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// createMetastore makes Hive 4's database. Only its own script creates the tables that transactions need.
func createMetastore(ctx context.Context, s *Stack, p process, jvm []string) error {
	const script = "hive-schema-4.0.0.derby.sql"

	classPath := filepath.SplitList(jvm[slices.Index(jvm, "-cp")+1])
	archive := slices.IndexFunc(classPath, func(file string) bool { return strings.HasSuffix(file, ".tar.gz") })
	if archive < 0 {
		return errors.New("the metastore's archive is not among Hive's jars")
	}
	schema, err := readFromArchive(classPath[archive], script)
	if err != nil {
		return err
	}
	if err := os.WriteFile(s.runPath(p.name, script), schema, 0o600); err != nil {
		return err
	}

	const database = "-Dij.database=jdbc:derby:metastore;create=true"
	return s.runSetup(ctx, p, withArgs(jvm, database, "org.apache.derby.tools.ij", script))
}

// readFromArchive returns the file of this name in a .tar.gz, in whichever folder it lies.
func readFromArchive(archive, name string) ([]byte, error) {
	file, err := os.Open(archive)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	unzipped, err := gzip.NewReader(file)
	if err != nil {
		return nil, err
	}

	entries := tar.NewReader(unzipped)
	for {
		header, err := entries.Next()
		if err != nil {
			return nil, fmt.Errorf("looking for %s in %s: %w", name, archive, err)
		}
		if path.Base(header.Name) == name {
			return io.ReadAll(entries)
		}
	}
}
