package sheet

import (
	"errors"
	"io"
	"io/fs"
	"testing"
)

func TestADeniedFileIsAskedForOnce(t *testing.T) {
	tries := 0
	_, err := Read(File{Name: "f.csv", Open: func() (io.ReadCloser, error) {
		tries++
		return nil, fs.ErrPermission
	}})
	if tries != 1 || !errors.Is(err, fs.ErrPermission) {
		t.Fatal(tries, err)
	}
}
