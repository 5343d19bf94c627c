package fetch

import (
	"net"
	"net/netip"
	"os"
	"strings"
	"syscall"
	"testing"
)

// The ranges are judged as a pure function: nothing here is dialled.
func TestTheGuardAdmitsOnlyPublicUnicastAndAllowedRanges(t *testing.T) {
	for _, c := range []struct{ allow, admitted, refused string }{
		{
			"",
			"8.8.8.8 185.143.232.1 172.32.0.1 100.128.0.1 2606:4700::1 ::ffff:8.8.8.8",
			`0.0.0.0 0.1.2.3 10.10.34.35 100.64.0.1 127.0.0.1 127.9.9.9 169.254.169.254 172.16.0.1 192.0.0.192 192.0.2.1
			192.168.1.1 198.18.0.1 224.0.0.1 255.255.255.255 :: ::1 ::ffff:127.0.0.1 ::ffff:169.254.169.254 ::127.0.0.1
			64:ff9b::a00:1 2002:a00:1:: 2001::1 2001:db8::1 2001:db8::1%eth0 fc00::1 fd00:ec2::254 fe80::1%eth0 ff02::1`,
		},
		{"10.1.2.3/16, 127.0.0.1,::1", "10.1.200.1 ::ffff:10.1.0.1 127.0.0.1 ::1 8.8.8.8", "10.2.0.1 127.0.0.2 169.254.169.254"},
		{"::ffff:192.168.1.0/120", "192.168.1.7", "192.168.2.7"},
	} {
		allowed, err := ParseAllowList([]string{c.allow})
		if err != nil {
			t.Fatal(err)
		}
		for want, ips := range map[bool]string{true: c.admitted, false: c.refused} {
			for ip := range strings.FieldsSeq(ips) {
				if newGuard(allowed).admits(netip.MustParseAddr(ip)) != want {
					t.Errorf("allowing %q, %s admitted is not %v", c.allow, ip, want)
				}
			}
		}
	}
}

func TestABadAllowListItemIsNamed(t *testing.T) {
	for _, item := range []string{"localhost", "10.0.0.0/33", "10.0.0"} {
		if _, err := ParseAllowList([]string{"::1", "10.0.0.0/8," + item}); err == nil || !strings.Contains(err.Error(), `"`+item+`"`) {
			t.Errorf("%s: %v", item, err)
		}
	}
}

func TestRunningOutOfDescriptorsIsNotHeldAgainstASite(t *testing.T) {
	dial := func(cause error) error { return &net.OpError{Op: "dial", Err: os.NewSyscallError("socket", cause)} }
	if !isOurFault(dial(syscall.EMFILE)) || !isOurFault(&net.DNSError{Err: dial(syscall.EMFILE).Error()}) || isOurFault(dial(syscall.ECONNREFUSED)) {
		t.Error("the blame is misplaced")
	}
}
