package redact

import (
	"downshift/cmd/ds-redact/internal/hide"
	"downshift/pkg/hook"
)

// maxShownFile is the size of the biggest file whose change is drawn with the lines around it.
const maxShownFile = 256 << 10

// shownFile returns the text of the file that the call changes, with its values hidden, so that a plugin can draw the
// change. It returns nil if that fails, because the change does not depend on it. The values are not counted as
// hidden: this text is not on its way to the model.
func (c pendingCall) shownFile() *string {
	if len(c.fileText) > maxShownFile {
		return nil
	}
	hidden, _, err := hide.Texts([]hook.Text{{Value: c.fileText}}, hide.Options(c.settings), c.vault)
	if err != nil {
		return nil
	}
	return &hidden[0]
}
