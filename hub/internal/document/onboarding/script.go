package onboarding

import (
	"regexp"
	"strconv"
	"strings"
)

// scriptMark is in the header of every script that Generate has written.
const scriptMark = "`hubbub onboard` rewrites this script."

var scriptConstant = regexp.MustCompile(`(?m)^([A-Z_]+) = (".*")\r?$`)

// ScriptPath gives where one of Clients has its push script.
func ScriptPath(client string) string { return layouts[client].script }

// ReadScript gives the project that a push script names. It reports false for a text that is someone else's.
func ReadScript(text string) (Workspace, bool) {
	values := map[string]string{}
	for _, match := range scriptConstant.FindAllStringSubmatch(text, -1) {
		values[match[1]], _ = strconv.Unquote(match[2]) // One that has been edited past reading names nothing.
	}
	return Workspace{SpaceID: values["SPACE_ID"], ProjectName: values["PROJECT_NAME"], ProjectID: values["PROJECT_ID"]}, strings.Contains(text, scriptMark)
}
