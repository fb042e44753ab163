package hdfsdir

import "testing"

func TestANameNodeCanClaimOnlyAPlainServiceName(t *testing.T) {
	for claim, taken := range map[string]bool{
		"nn":             true,
		"hdfs-prod.1":    true,
		"":               false,
		"host/other":     false,
		"host/other\x00": false,
		"hdfs@OTHER":     false,
		"krbtgt":         false,
		"a_HOST":         false,
	} {
		if isServiceName(claim) != taken {
			t.Errorf("%q is taken: %v", claim, !taken)
		}
	}
}
