package client

import (
	"context"
	"errors"
	"io"
	"net/http"

	"github.com/hubbub/hubbub/hub/internal/backup"
)

// Backup writes a backup of the hub, and checks it on the way. After an error, what it has written is no backup.
func (c Client) Backup(ctx context.Context, to io.Writer) (backup.Summary, error) {
	response, err := c.send(ctx, http.MethodPost, "/backup", nil)
	if err != nil {
		return backup.Summary{}, err
	}
	defer response.Body.Close()
	summary, err := backup.Verify(io.TeeReader(response.Body, to))
	if errors.Is(err, io.ErrUnexpectedEOF) {
		err = errors.New("the hub broke the backup off; its log says why")
	}
	return summary, err
}
