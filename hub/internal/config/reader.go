package config

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"strings"
	"time"
)

const (
	maxFile = 1 << 20
	// settled is how old a file's date must be to show the next edit. The coarsest file systems count in steps of 2 s.
	settled = 3 * time.Second
)

// content is a file's bytes, or why it could not be read.
type content struct{ text, fault string }

// reader reads the files that people edit, but not again one that looks as it did.
type reader struct{ seen map[string]sighting }

type sighting struct {
	info fs.FileInfo
	text string
}

// read gives each file by its path in the home.
func (r *reader) read(home Home) map[string]content {
	folder, names := os.DirFS(string(home)), []string{SettingsFile}
	files := map[string]content{}
	for _, dir := range []string{AgentsDir, WorkflowsDir} {
		entries, err := fs.ReadDir(folder, dir)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			files[dir] = content{fault: err.Error()}
		}
		for _, file := range entries {
			ext := strings.ToLower(path.Ext(file.Name()))
			if (ext == ".yaml" || ext == ".yml") && !strings.HasPrefix(file.Name(), ".") {
				names = append(names, path.Join(dir, file.Name()))
			}
		}
	}
	seen, now := make(map[string]sighting, len(names)), time.Now()
	for _, name := range names {
		if file, err := r.seen[name].again(folder, name); err == nil {
			if files[name] = (content{text: file.text}); now.Sub(file.info.ModTime()) > settled {
				seen[name] = file
			}
		} else if !errors.Is(err, fs.ErrNotExist) {
			files[name] = content{fault: err.Error()}
		}
	}
	r.seen = seen
	const misnamed = "hubbub.yml" // The other files may end so, and a hub must not start on defaults that its person has turned off.
	if _, err := fs.Stat(folder, misnamed); err == nil {
		files[SettingsFile] = content{files[SettingsFile].text, misnamed + " is not read; put its settings in " + SettingsFile + ", and remove it"}
	}
	return files
}

func (s sighting) again(folder fs.FS, name string) (sighting, error) {
	info, err := fs.Stat(folder, name)
	if err != nil || s.info != nil && os.SameFile(s.info, info) && s.info.Size() == info.Size() && s.info.ModTime().Equal(info.ModTime()) {
		return s, err
	}
	text, err := readFile(folder, name)
	return sighting{info, text}, err
}

func readFile(folder fs.FS, name string) (string, error) {
	file, err := folder.Open(name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, maxFile+1))
	if len(text) > maxFile {
		return "", fmt.Errorf("%s: the file is over the limit of %s", name, Size(maxFile))
	}
	return string(text), err
}
