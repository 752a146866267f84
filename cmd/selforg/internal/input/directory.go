package input

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// listSources fills in.sources with the files that paths stand for.
func (in *Input) listSources(paths []string) error {
	for _, path := range paths {
		if path == stdinPath {
			s := &source{path: path, name: "standard input"}
			if file, ok := in.options.Stdin.(*os.File); ok {
				s.info, _ = file.Stat() // reading reports the failure
			}
			in.sources = append(in.sources, s)
			continue
		}
		info, err := os.Stat(path)
		if err != nil {
			return wrapFileError(path, err)
		}
		if !info.IsDir() {
			in.sources = append(in.sources, newSource(path, info))
		} else if err := in.listDirectory(path); err != nil {
			return err
		}
	}
	return nil
}

// listDirectory adds the selected files under a directory, in path order, and
// counts all other entries but subdirectories as skipped.
func (in *Input) listDirectory(directory string) error {
	var regularFiles []*source
	entryCount := 0
	// The separator makes WalkDir follow a directory that is itself a link.
	err := filepath.WalkDir(directory+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return wrapFileError(path, err)
		}
		if entry.IsDir() {
			return in.ctx.Err()
		}
		entryCount++
		// Stat fails for a dangling or looping link. macOS puts a "._" file of metadata beside a copied file.
		info, err := os.Stat(path)
		if err != nil && entry.Type().IsRegular() {
			return wrapFileError(path, err)
		}
		if err == nil && info.Mode().IsRegular() && !strings.HasPrefix(entry.Name(), "._") {
			regularFiles = append(regularFiles, newSource(path, info))
		}
		return nil
	})
	if err != nil {
		return err
	}
	selected, err := in.selectFiles(directory, regularFiles)
	if err == nil && len(selected) == 0 {
		err = fmt.Errorf("%s: no keys: the directory has no files to read", directory)
	}
	in.sources = append(in.sources, selected...)
	in.counts.FilesSkipped += entryCount - len(selected)
	return err
}

// selectFiles returns those files of a directory that are its input.
func (in *Input) selectFiles(directory string, all []*source) ([]*source, error) {
	goFiles := filterSources(all, func(path string) bool { return findFormatByName(path) == goFormat })
	visible := filterSources(all, func(path string) bool { return !isHidden(directory, path) })
	otherCode := filterSources(visible, func(path string) bool { return hasExtension(path, codeExtensions...) })
	// Assembly and C are part of a Go package.
	nonPackageCode := filterSources(otherCode, func(path string) bool { return !hasExtension(path, ".s", ".c", ".h") })
	switch selected := in.options.GetFormat(); {
	case selected == goFormat && len(goFiles) == 0:
		return nil, fmt.Errorf("%s: no Go files under it; for other languages, use --format words", directory)
	case selected == goFormat:
		return goFiles, nil
	case selected == wordsFormat:
		return in.selectTextFiles(visible)
	case selected != nil || in.options.describesColumns():
		return visible, nil
	case len(goFiles) >= max(1, len(nonPackageCode)) && isInGoModule(directory):
		return goFiles, nil
	}
	// A directory of traces may have a README or a script, and a source tree a license or test data.
	sourceFiles := filterSources(visible, func(path string) bool { return isSourceFormat(findFormatByName(path)) })
	traceCount := len(filterSources(visible, mayBeTrace))
	switch {
	case len(goFiles) > 0 && len(otherCode) == 0 && len(goFiles) >= traceCount:
		return goFiles, nil
	case len(sourceFiles) > traceCount:
		return sourceFiles, nil
	case in.options.IsText:
		return in.selectTextFiles(visible)
	}
	return visible, nil
}

func filterSources(sources []*source, keep func(path string) bool) []*source {
	return slices.DeleteFunc(slices.Clone(sources), func(s *source) bool { return !keep(s.path) })
}

// mayBeTrace is false for source code, images, object files and the like.
func mayBeTrace(path string) bool {
	if named := findFormatByName(path); named != nil {
		return !isSourceFormat(named)
	}
	return hasExtension(path, "", ".txt", ".log", ".dat", ".bin") || hasTraceName(path)
}

// isInGoModule reports whether directory or one of its ancestors has a go.mod.
func isInGoModule(directory string) bool {
	directory, err := filepath.Abs(directory)
	for previous := ""; err == nil && directory != previous; previous, directory = directory, filepath.Dir(directory) {
		if _, err := os.Stat(filepath.Join(directory, "go.mod")); err == nil {
			return true
		}
	}
	return false
}

// isHidden reports whether any name between directory and path starts with a dot.
func isHidden(directory, path string) bool {
	relative, err := filepath.Rel(directory, path)
	return err == nil && strings.Contains("/"+filepath.ToSlash(relative), "/.")
}

// selectTextFiles omits the images and object files among source code.
func (in *Input) selectTextFiles(sources []*source) (textFiles []*source, _ error) {
	for _, s := range sources {
		f, err := in.openSource(s)
		s.close()
		if err != nil {
			return nil, err
		}
		if !isBinary(f.sample) {
			textFiles = append(textFiles, s)
		}
	}
	return textFiles, nil
}
