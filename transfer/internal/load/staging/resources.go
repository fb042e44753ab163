package staging

import (
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/hivebridge/hivebridge/internal/hivesession"
	"github.com/hivebridge/hivebridge/transfer/internal/load/spool"
)

// AddFiles makes files resources of the session, which Hive copies to each task's folder.
// Their names must be ones that no other resource has.
func (a *Area) AddFiles(ctx context.Context, files spool.Files) error {
	if !a.UsesHDFS() {
		if err := a.addResources(ctx, filepath.ToSlash(files.Dir), files.Names); err != nil {
			return fmt.Errorf("%w (without HDFS, HiveServer2 must be able to read %s on its own disk)", err, files.Dir)
		}
		return nil
	}

	dir := a.newHDFSDir(hivesession.TemporaryName("program"))
	uri, err := a.upload(ctx, dir, files)
	if err != nil {
		return err
	}
	return a.readPrivately(ctx, dir, func() error { return a.addResources(ctx, uri, files.Names) })
}

// resourceSyntax has a meaning in ADD FILE, which has no quotes or escapes.
const resourceSyntax = `*?[]{}\%#,;'"`

func (a *Area) addResources(ctx context.Context, dir string, names []string) error {
	if strings.ContainsAny(dir, resourceSyntax) || strings.ContainsFunc(dir, unicode.IsSpace) {
		return errors.New("files cannot be added from a folder whose path holds a space or any of " + resourceSyntax)
	}
	for _, name := range names {
		a.resources = append(a.resources, name)
		if err := a.Exec(ctx, "ADD FILE "+dir+"/"+name); err != nil {
			return err
		}
	}
	return nil
}

// deleteResources keeps the session's later jobs from shipping files that are gone.
func (a *Area) deleteResources(ctx context.Context) {
	if len(a.resources) == 0 {
		return
	}
	if err := a.deleteListed(ctx); err != nil {
		a.Logger.WarnContext(ctx, "some files stay resources until the session ends",
			"files", a.resources, "cause", err)
	}
	a.resources = nil
}

// deleteListed names each file as Hive lists it. Hive 3 copies a file from HDFS, and fails to delete it by its URI.
func (a *Area) deleteListed(ctx context.Context) error {
	listed, err := a.QueryAll(ctx, "LIST FILES")
	if err != nil {
		return err
	}
	var failures []error
	for _, row := range listed {
		resource := row[0].Text()
		if slices.Contains(a.resources, path.Base(resource)) {
			failures = append(failures, a.Exec(ctx, "DELETE FILE "+resource))
		}
	}
	return errors.Join(failures...)
}
