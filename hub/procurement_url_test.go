package hub_test

import (
	"encoding/json"
	"testing"
)

func TestAListsKeyIsNeverAPlainSetting(t *testing.T) {
	t.Parallel()
	n := newNode(t, "ada", "{}", nil)
	const address = "http://127.0.0.1:1/list.csv?key=pasted-key"
	for _, list := range []string{"parts", "suppliers"} {
		n.refuses("/plugins/procurement/settings", fields{list: address}, list+"_url")
		post[any](n, "/plugins/procurement/settings", fields{list + "_url": address})
	}
	shown := string(get[json.RawMessage](n, "/plugins/procurement")) + string(get[json.RawMessage](n, "/audit"))
	contains(t, shown, "/{parts_url}", "/{suppliers_url}", "!pasted-key")
}
