package words

import "testing"

func TestNoCharacterIsCutInTwo(t *testing.T) {
	if got := Cut("刹车片", 7) + Cut("片", 7) + Shorten("刹车片", 2) + Shorten("片", 1); got != "刹车片刹车…片" {
		t.Error(got)
	}
}
